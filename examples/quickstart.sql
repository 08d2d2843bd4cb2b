-- A tour of the six statements. Run it with: bin/hudi-sql -f examples/quickstart.sql
CREATE DATABASE IF NOT EXISTS quickstart;
USE quickstart;
DROP TABLE IF EXISTS orders;
DROP TABLE IF EXISTS revenue;

-- The ordering field keeps an older event from replacing a newer one.
-- For a merge-on-read table, say type = 'mor'.
CREATE TABLE orders (
  id         BIGINT,
  customer   STRUCT<name: STRING, city: STRING>,
  amount     DECIMAL(10, 2),
  status     STRING,
  updated_at TIMESTAMP,
  region     STRING
) USING hudi
PARTITIONED BY (region)
TBLPROPERTIES (type = 'cow', primaryKey = 'id', orderingFields = 'updated_at');

SET spark.sql.cli.print.header = true;

-- Every write answers with how many rows it updated, deleted, inserted and skipped.
INSERT INTO orders VALUES
  (1, named_struct('name', 'Ada', 'city', 'London'), 120.00, 'open', TIMESTAMP '2025-03-01 09:00:00', 'eu'),
  (2, named_struct('name', 'Bo', 'city', 'Oslo'), 35.50, 'open', TIMESTAMP '2025-03-01 10:00:00', 'eu'),
  (3, named_struct('name', 'Cy', 'city', 'Austin'), 80.00, 'paid', TIMESTAMP '2025-03-01 11:00:00', 'us'),
  (4, named_struct('name', 'Di', 'city', 'Denver'), 4.99, 'open', TIMESTAMP '2025-03-01 12:00:00', 'us');

-- A batch of changes: order 1 is paid, 2 is cancelled, 5 is new, and the event for 3 comes too late.
CREATE OR REPLACE TEMPORARY VIEW changes AS
SELECT * FROM VALUES
  (1, named_struct('name', 'Ada', 'city', 'London'), 120.00, 'paid', TIMESTAMP '2025-03-02 09:00:00', 'eu'),
  (2, named_struct('name', 'Bo', 'city', 'Oslo'), 35.50, 'cancelled', TIMESTAMP '2025-03-02 10:00:00', 'eu'),
  (3, named_struct('name', 'Cy', 'city', 'Austin'), 80.00, 'open', TIMESTAMP '2025-03-01 08:00:00', 'us'),
  (5, named_struct('name', 'Eve', 'city', 'Lyon'), 64.00, 'open', TIMESTAMP '2025-03-02 11:00:00', 'eu')
  AS changes (id, customer, amount, status, updated_at, region);

MERGE INTO orders o
USING changes c ON o.id = c.id AND o.region = c.region
WHEN MATCHED AND c.status = 'cancelled' THEN DELETE
WHEN MATCHED THEN UPDATE SET *
WHEN NOT MATCHED THEN INSERT *;

-- UPDATE reaches into structs. Changing the partition column moves the row.
UPDATE orders SET customer.city = 'Boston', region = 'us' WHERE id = 5;

DELETE FROM orders
WHERE status = 'open' AND amount < (SELECT avg(amount) / 10 FROM orders);

SELECT id, customer.name, customer.city, amount, status, region FROM orders ORDER BY id;

-- A table needs no key.
CREATE TABLE revenue USING hudi AS
SELECT region, count(*) AS orders, sum(amount) AS total FROM orders GROUP BY region;

SELECT * FROM revenue ORDER BY region;
