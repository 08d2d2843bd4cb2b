# TPC-H, with the data and the queries of Trino's generator. The scale factor is the rows over 10 million.
# The refreshes are ours: each of ten rounds adds, changes and deletes 0.1% of the orders with their lines, all over the tables.
# An order's lot, of 1000, says when: round N adds lot N, changes lot 100 + N, and deletes lot 200 + N.
-- prepare
TPCH $ROWS $DATA/text
-- prepare
INSERT OVERWRITE DIRECTORY '$DATA/lineitem' USING parquet SELECT * FROM generated_lineitem WHERE pmod(xxhash64(l_orderkey), 1000) NOT BETWEEN 1 AND 10
-- prepare
INSERT OVERWRITE DIRECTORY '$DATA/orders' USING parquet SELECT * FROM generated_orders WHERE pmod(xxhash64(o_orderkey), 1000) NOT BETWEEN 1 AND 10
-- prepare
INSERT OVERWRITE DIRECTORY '$DATA/partsupp' USING parquet SELECT * FROM generated_partsupp
-- prepare
INSERT OVERWRITE DIRECTORY '$DATA/part' USING parquet SELECT * FROM generated_part
-- prepare
INSERT OVERWRITE DIRECTORY '$DATA/customer' USING parquet SELECT * FROM generated_customer
-- prepare
INSERT OVERWRITE DIRECTORY '$DATA/supplier' USING parquet SELECT * FROM generated_supplier
-- prepare
INSERT OVERWRITE DIRECTORY '$DATA/nation' USING parquet SELECT * FROM generated_nation
-- prepare
INSERT OVERWRITE DIRECTORY '$DATA/region' USING parquet SELECT * FROM generated_region
-- prepare
INSERT OVERWRITE DIRECTORY '$DATA/order_changes' USING parquet
SELECT lot, o_orderkey, o_custkey, IF(lot > 100, 'F', o_orderstatus) AS o_orderstatus, CAST(o_totalprice + lot DIV 100 AS DECIMAL(15, 2)) AS o_totalprice,
       o_orderdate, o_orderpriority, o_clerk, o_shippriority, o_comment
FROM (SELECT *, pmod(xxhash64(o_orderkey), 1000) AS lot FROM generated_orders) WHERE lot < 300 AND lot % 100 BETWEEN 1 AND 10
-- prepare
INSERT OVERWRITE DIRECTORY '$DATA/line_changes' USING parquet
SELECT lot, l_orderkey, l_partkey, l_suppkey, l_linenumber, l_quantity, l_extendedprice, l_discount, l_tax, IF(lot > 100, 'R', l_returnflag) AS l_returnflag,
       IF(lot > 100, 'F', l_linestatus) AS l_linestatus, l_shipdate, l_commitdate, date_add(l_receiptdate, IF(lot > 100, 1, 0)) AS l_receiptdate,
       l_shipinstruct, l_shipmode, l_comment
FROM (SELECT *, pmod(xxhash64(l_orderkey), 1000) AS lot FROM generated_lineitem) WHERE lot < 200 AND lot % 100 BETWEEN 1 AND 10
-- prepare
CREATE OR REPLACE TEMP VIEW order_changes USING parquet OPTIONS (path '$DATA/order_changes')
-- prepare
CREATE OR REPLACE TEMP VIEW line_changes USING parquet OPTIONS (path '$DATA/line_changes')
-- prepare
CREATE OR REPLACE TEMP VIEW given USING parquet OPTIONS (path '$DATA/lineitem')
-- time load.lineitem
CREATE TABLE lineitem USING hudi TBLPROPERTIES (primaryKey='l_orderkey,l_linenumber', $TYPE) AS SELECT * FROM given
-- prepare
CREATE OR REPLACE TEMP VIEW given USING parquet OPTIONS (path '$DATA/orders')
-- time load.orders
CREATE TABLE orders USING hudi TBLPROPERTIES (primaryKey='o_orderkey', $TYPE) AS SELECT * FROM given
-- prepare
CREATE OR REPLACE TEMP VIEW given USING parquet OPTIONS (path '$DATA/partsupp')
-- time load.others
CREATE TABLE partsupp USING hudi TBLPROPERTIES (primaryKey='ps_partkey,ps_suppkey', $TYPE) AS SELECT * FROM given
-- prepare
CREATE OR REPLACE TEMP VIEW given USING parquet OPTIONS (path '$DATA/part')
-- time load.others
CREATE TABLE part USING hudi TBLPROPERTIES (primaryKey='p_partkey', $TYPE) AS SELECT * FROM given
-- prepare
CREATE OR REPLACE TEMP VIEW given USING parquet OPTIONS (path '$DATA/customer')
-- time load.others
CREATE TABLE customer USING hudi TBLPROPERTIES (primaryKey='c_custkey', $TYPE) AS SELECT * FROM given
-- prepare
CREATE OR REPLACE TEMP VIEW given USING parquet OPTIONS (path '$DATA/supplier')
-- time load.others
CREATE TABLE supplier USING hudi TBLPROPERTIES (primaryKey='s_suppkey', $TYPE) AS SELECT * FROM given
-- prepare
CREATE OR REPLACE TEMP VIEW given USING parquet OPTIONS (path '$DATA/nation')
-- time load.others
CREATE TABLE nation USING hudi TBLPROPERTIES (primaryKey='n_nationkey', $TYPE) AS SELECT * FROM given
-- prepare
CREATE OR REPLACE TEMP VIEW given USING parquet OPTIONS (path '$DATA/region')
-- time load.others
CREATE TABLE region USING hudi TBLPROPERTIES (primaryKey='r_regionkey', $TYPE) AS SELECT * FROM given
-- repeat 22
-- check before.q$N
SOURCE $DATA/text/q$N.sql
-- end
-- repeat 10
-- time refresh.merge_orders
MERGE INTO orders t USING (SELECT * FROM order_changes WHERE lot IN ($N, 100 + $N)) s ON t.o_orderkey = s.o_orderkey
WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
-- time refresh.merge_lines
MERGE INTO lineitem t USING (SELECT * FROM line_changes WHERE lot IN ($N, 100 + $N)) s ON t.l_orderkey = s.l_orderkey AND t.l_linenumber = s.l_linenumber
WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
-- time refresh.delete_lines
DELETE FROM lineitem WHERE l_orderkey IN (SELECT o_orderkey FROM order_changes WHERE lot = 200 + $N)
-- time refresh.delete_orders
DELETE FROM orders WHERE o_orderkey IN (SELECT o_orderkey FROM order_changes WHERE lot = 200 + $N)
-- end
-- repeat 22
-- check after.q$N
SOURCE $DATA/text/q$N.sql
-- end
