# Names and map keys that Avro has no place for. StoredFormsTest has what Hudi's own reader sees of them.
=== column-names-as-people-write-them
CREATE TABLE odd USING hudi TBLPROPERTIES ($TYPE) AS SELECT 1 AS `Order ID`, 2.5D AS `price (€)`, 'x' AS `名前`, 3 AS `2026`, 4 AS Order_ID;
UPDATE odd SET `price (€)` = 3 WHERE `Order ID` = 1;
SELECT `Order ID`, `price (€)`, `名前`, `2026`, Order_ID FROM odd;
--> 1|3.0|x|3|4

=== map-keys-of-any-type
CREATE TABLE m (id INT, counts MAP<INT, STRING>, days MAP<DATE, ARRAY<INT>>) USING hudi TBLPROPERTIES (primaryKey='id', $TYPE);
INSERT INTO m VALUES (1, map(7, 'a', -1, NULL), map(DATE'2026-01-01', array(1, 2)));
UPDATE m SET counts = map_concat(counts, map(8, 'b'));
SELECT counts[7], counts[8], size(counts), days[DATE'2026-01-01'][1] FROM m;
--> a|b|3|2
