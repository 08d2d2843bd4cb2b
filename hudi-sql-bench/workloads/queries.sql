# Queries on a star schema of 120 partitions, and small statements. With --s3, requests decide these times.
-- prepare
CREATE OR REPLACE TEMP VIEW generated AS
SELECT id AS sale_id, CAST(id * 120 DIV $ROWS AS INT) AS day_id, CAST(pmod(xxhash64(id, 1), 20000) AS INT) AS item_id,
       pmod(xxhash64(id, 2), $ROWS DIV 10) AS buyer_id, CAST(1 + pmod(xxhash64(id, 3), 9) AS INT) AS units,
       CAST(pmod(xxhash64(id, 4), 90000) / 100 AS DECIMAL(10, 2)) AS paid, md5(concat('r', id)) AS receipt,
       concat('till ', pmod(xxhash64(id, 5), 400)) AS till
FROM range(0, $ROWS, 1, 4)
-- prepare
INSERT OVERWRITE DIRECTORY '$DATA/sales' USING parquet SELECT * FROM generated
-- prepare
CREATE OR REPLACE TEMP VIEW loaded USING parquet OPTIONS (path '$DATA/sales')
-- time ctas
CREATE TABLE sales USING hudi PARTITIONED BY (day_id) TBLPROPERTIES (primaryKey='sale_id', $TYPE) AS SELECT * FROM loaded
-- time small_ctas
CREATE TABLE days USING hudi TBLPROPERTIES (primaryKey='day_id', $TYPE) AS
SELECT CAST(id AS INT) AS day_id, CAST(id DIV 7 AS INT) AS week, id % 30 = 4 AS holiday FROM range(120)
-- time small_ctas
CREATE TABLE items USING hudi TBLPROPERTIES (primaryKey='item_id', $TYPE) AS
SELECT CAST(id AS INT) AS item_id, concat('brand ', id % 300) AS brand, concat('aisle ', id % 12) AS aisle FROM range(20000)
-- time merge_spread
MERGE INTO sales t USING (SELECT * FROM loaded WHERE pmod(xxhash64(sale_id, 9), 100) = 0) s ON t.sale_id = s.sale_id AND t.day_id = s.day_id
WHEN MATCHED THEN UPDATE SET paid = s.paid + 1
-- check count_all
SELECT count(*) FROM sales
-- check min_max
SELECT min(sale_id), max(sale_id), max(day_id) FROM sales
-- check first_rows
SELECT count(*) FROM (SELECT * FROM sales LIMIT 10)
-- check one_row
SELECT paid, receipt FROM sales WHERE sale_id = 54321
-- check one_day
SELECT till, sum(paid) FROM sales WHERE day_id = 77 GROUP BY till
-- check star_holidays
SELECT i.aisle, sum(s.paid) FROM sales s JOIN days d ON s.day_id = d.day_id JOIN items i ON s.item_id = i.item_id WHERE d.holiday GROUP BY i.aisle
-- check star_all
SELECT d.week, i.aisle, sum(s.paid * s.units) FROM sales s JOIN days d ON s.day_id = d.day_id JOIN items i ON s.item_id = i.item_id GROUP BY d.week, i.aisle
-- check newest_rows
SELECT sale_id, paid FROM sales ORDER BY sale_id DESC LIMIT 10
-- time insert_rows
INSERT INTO items VALUES (20001, 'brand 1', 'aisle 1')
-- time insert_rows
INSERT INTO items VALUES (20002, 'brand 2', 'aisle 2')
-- time insert_rows
INSERT INTO items VALUES (20003, 'brand 3', 'aisle 3')
-- time update_one_row
UPDATE sales SET units = 0 WHERE sale_id = 12345
-- time delete_one_row
DELETE FROM sales WHERE sale_id = 23456
-- time merge_one_day
MERGE INTO sales t USING (SELECT * FROM loaded WHERE day_id = 119 AND sale_id % 10 = 0) s ON t.sale_id = s.sale_id AND t.day_id = s.day_id
WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
-- time delete_in_one_day
DELETE FROM sales WHERE day_id = 60 AND item_id < 50
-- check read_all
SELECT count(*), bit_xor(xxhash64(sale_id, day_id, item_id, buyer_id, units, paid, receipt, till)) FROM sales
