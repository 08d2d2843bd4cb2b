# 200 small MERGEs in a row. Each line of the report is the total for 50 of them.
-- prepare
CREATE TABLE accounts USING hudi TBLPROPERTIES (primaryKey='id', $TYPE) AS SELECT id, 0L AS balance, concat('owner-', id) AS owner FROM range(0, $ROWS DIV 10, 1, 2)
-- time merges_1_to_50 x50
MERGE INTO accounts t
USING (SELECT IF(id < 80, id * 997 + $STEP, $ROWS + $STEP * 100 + id) AS id, 1L AS balance, 'new' AS owner FROM range(0, 100, 1, 1)) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET balance = t.balance + s.balance WHEN NOT MATCHED THEN INSERT *
-- time merges_51_to_100 x50
MERGE INTO accounts t
USING (SELECT IF(id < 80, id * 997 + $STEP, $ROWS + $STEP * 100 + id) AS id, 1L AS balance, 'new' AS owner FROM range(0, 100, 1, 1)) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET balance = t.balance + s.balance WHEN NOT MATCHED THEN INSERT *
-- time merges_101_to_150 x50
MERGE INTO accounts t
USING (SELECT IF(id < 80, id * 997 + $STEP, $ROWS + $STEP * 100 + id) AS id, 1L AS balance, 'new' AS owner FROM range(0, 100, 1, 1)) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET balance = t.balance + s.balance WHEN NOT MATCHED THEN INSERT *
-- time merges_151_to_200 x50
MERGE INTO accounts t
USING (SELECT IF(id < 80, id * 997 + $STEP, $ROWS + $STEP * 100 + id) AS id, 1L AS balance, 'new' AS owner FROM range(0, 100, 1, 1)) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET balance = t.balance + s.balance WHEN NOT MATCHED THEN INSERT *
-- check read
SELECT count(*), sum(balance) FROM accounts
