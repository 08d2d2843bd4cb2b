"""A PySpark session with hudi-sql and no Hudi bundle."""

import pytest
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

import hudi_sql
from support import as_text

both_types = pytest.mark.parametrize("table_type", ["COPY_ON_WRITE", "MERGE_ON_READ"])


@pytest.fixture(scope="module")
def spark():
    """Comes about as for a user who has started Spark first, and does what the error says."""
    plain = SparkSession.builder.getOrCreate()
    with pytest.raises(hudi_sql.SetupError, match=r"too late.*spark\.stop"):
        hudi_sql.configure(SparkSession.builder)
    plain.stop()
    with hudi_sql.configure(SparkSession.builder).getOrCreate() as session:
        yield session


def test_a_cell_may_run_twice(spark):
    assert hudi_sql.configure(SparkSession.builder).getOrCreate() is spark


@both_types
def test_sql(spark, table_type):
    name = {"t": table_type.lower()}
    spark.sql(
        f"""CREATE TABLE {name["t"]} USING hudi PARTITIONED BY (day)
        TBLPROPERTIES (primaryKey = 'id', type = '{table_type}')
        AS SELECT id, 'new' AS note, id % 2 AS day FROM range(3)"""
    )
    first = spark.sql("DESCRIBE HISTORY IDENTIFIER(:t)", args=name).first()[0]

    updated = spark.sql(
        "UPDATE IDENTIFIER(:t) SET note = :note WHERE id = 1", args={**name, "note": "it's"}
    )
    spark.sql("DELETE FROM IDENTIFIER(:t) WHERE id = 2", args=name)

    assert updated.first().num_updated_rows == 1
    assert as_text(spark.table(name["t"]).collect()) == ["0|new|0", "1|it's|1"]
    assert spark.sql(f"SELECT * FROM {name['t']} VERSION AS OF '{first}'").count() == 3
    with pytest.raises(PySparkException) as refused:
        spark.sql("INSERT INTO IDENTIFIER(:t) VALUES (0, 'again', 0)", args=name)
    assert refused.value.getSqlState() == "23505"


@both_types
def test_a_job_written_for_hudi(spark, tmp_path, table_type):
    path = str(tmp_path / "trips")
    options = {
        "hoodie.table.name": "trips",
        "hoodie.datasource.write.table.type": table_type,
        "hoodie.datasource.write.recordkey.field": "id",
        "hoodie.datasource.write.partitionpath.field": "city",
        "hoodie.datasource.write.precombine.field": "ts",
    }

    def write(mode, rows, **more):
        frame = spark.createDataFrame(rows, "id INT, fare INT, ts INT, city STRING")
        frame.write.format("hudi").options(**options, **more).mode(mode).save(path)

    def read(columns, **more):
        frame = spark.read.format("hudi").options(**more).load(path)
        return as_text(frame.select(columns.split()).collect())

    write("overwrite", [(1, 10, 5, "oslo"), (2, 20, 5, "rome"), (3, 30, 5, "rome")])
    first = read("_hoodie_commit_time")[0]
    write("append", [(1, 11, 6, "oslo"), (2, 0, 4, "rome"), (4, 40, 1, "lima"), (4, 41, 2, "lima")])
    write("append", [(3, 0, 9, "rome")], **{"hoodie.datasource.write.operation": "delete"})

    assert read("_hoodie_record_key _hoodie_partition_path fare") == [
        "1|oslo|11",
        "2|rome|20",
        "4|lima|41",
    ]
    assert read("fare", **{"as.of.instant": first}) == ["10", "20", "30"]
