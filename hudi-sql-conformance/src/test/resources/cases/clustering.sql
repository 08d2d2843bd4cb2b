# CLUSTER BY.
=== cluster-by hudi
CREATE TABLE t (id BIGINT, city STRING, n INT) USING hudi CLUSTER BY (city) TBLPROPERTIES (primaryKey='id', 'hoodie.parquet.max.file.size'='300000', $TYPE);
INSERT INTO t SELECT id, concat('city', pmod(xxhash64(id), 40)), CAST(id AS INT) FROM range(0, 200000, 1, 4);
SELECT count(DISTINCT _hoodie_file_name) >= 4 FROM t;
--> true
SELECT count(DISTINCT _hoodie_file_name) <= 2 FROM t WHERE city = 'city7';
--> true
ALTER TABLE t CLUSTER BY (n);
OPTIMIZE t;
SELECT count(DISTINCT _hoodie_file_name) <= 2, count(*) FROM t WHERE n BETWEEN 1000 AND 1999;
--> true|1000

=== cluster-by-is-part-of-the-definition hudi
CREATE TABLE u (id INT, m MAP<STRING, INT>) USING hudi CLUSTER BY (m);
--! CLUSTER BY.*cannot serve
CREATE TABLE u (id INT, p INT) USING hudi PARTITIONED BY (p) CLUSTER BY (p);
--! CLUSTER BY.*partition column
CREATE TABLE u (id INT, p INT) USING hudi CLUSTER BY (p) TBLPROPERTIES (primaryKey='id', 'hoodie.bucket.index.num.buckets'='2');
--! CLUSTER BY.*bucket index
CREATE TABLE t (id INT PRIMARY KEY, s STRUCT<a: INT>, v STRING, p INT) USING hudi PARTITIONED BY (p) CLUSTER BY (S.a, v) TBLPROPERTIES ($TYPE);
ALTER TABLE t RENAME COLUMN v TO w;
ALTER TABLE t DROP COLUMN s;
--! drop column s.a.*CLUSTER BY
ALTER TABLE t CLUSTER BY (w, w);
--! named twice
OPTIMIZE t ZORDER BY (id);
--! CLUSTER BY says the order
CREATE TABLE u LIKE t;
SHOW CREATE TABLE u;
--~ CLUSTER BY \(s.a, w\)
ALTER TABLE t CLUSTER BY NONE;
ALTER TABLE t DROP COLUMN s;
SHOW TBLPROPERTIES t ('clusteringColumns');
--~ does not have
CREATE OR REPLACE TABLE u USING hudi CLUSTER BY (id) AS SELECT 1 AS id, 2 AS v CLUSTER BY (v);
SHOW TBLPROPERTIES u ('clusteringColumns');
--> clusteringColumns|[["id"]]
