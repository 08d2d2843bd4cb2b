-- Commit 6da0faf made the tables in 6da0faf.zip with these statements: once with cow for $TYPE, and
-- once with mor. /tmp/released/landing/first.csv held a header and the row 4,Dee,40,b.
-- The mount lets a test keep that file anywhere, under the name that the position has for it.
SET `fs.viewfs.mounttable.released.link./landing` = `file:///tmp/released/landing`;
CREATE TABLE $TYPE (id INT, name STRING, amount INT, part STRING) USING hudi PARTITIONED BY (part) LOCATION '/tmp/released/$TYPE' TBLPROPERTIES (primaryKey = 'id', type = '$TYPE');
INSERT INTO $TYPE VALUES (1, 'Ann', 10, 'a'), (2, 'Bo', 20, 'a'), (3, 'Cy', 30, 'b');
UPDATE $TYPE SET amount = 11 WHERE id = 1;
ALTER TABLE $TYPE RENAME COLUMN name TO customer;
ALTER TABLE $TYPE ADD CONSTRAINT positive CHECK (amount > 0);
DELETE FROM $TYPE WHERE id = 2;
INSERT INTO $TYPE SELECT * FROM read_new('csv', map('name', 'landing', 'path', 'viewfs://released/landing', 'schema', 'id INT, customer STRING, amount INT, part STRING'));
-- The process was frozen when this statement had written a data file, and the folder was copied then.
UPDATE $TYPE SET amount = 999;
