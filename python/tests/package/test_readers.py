"""Readers that share no code with us: pyiceberg, DuckDB, and Hudi's reader in Rust."""

import duckdb
import pytest
from duckdb_extensions import import_extension
from hudi import HudiTableBuilder
from pyiceberg.table import StaticTable
from pyspark.sql import SparkSession

import hudi_sql

both_types = pytest.mark.parametrize("table_type", ["cow", "mor"])

CREATE = """CREATE TABLE {t} USING hudi PARTITIONED BY (p) LOCATION '{folder}'
TBLPROPERTIES (primaryKey = 'id', type = '{table_type}')
AS SELECT id, 0 AS n, 'new' AS note, id * 1.25 AS amount, array(named_struct('a', id)) AS items,
date_add(DATE '2024-01-01', int(id)) AS due, IF(id < 6, 'a b', 'c') AS p FROM range(12)"""
CHANGES = [
    "UPDATE {t} SET n = 1 WHERE id % 3 = 0",
    "UPDATE {t} SET n = n + 1, note = NULL WHERE id < 2",
    "DELETE FROM {t} WHERE id IN (3, 4)",
]
COLUMN_CHANGES = [
    "ALTER TABLE {t} RENAME COLUMN note TO `old note`",
    "ALTER TABLE {t} ADD COLUMN note STRING",
    "ALTER TABLE {t} ALTER COLUMN n TYPE BIGINT",
    # pyiceberg 0.12 reads a NULL array of structs as an empty one, in any table.
    "INSERT INTO {t} (id, note, items, p) VALUES (20, 'late', array(), NULL)",
]


@pytest.fixture(scope="module")
def spark():
    with hudi_sql.configure(SparkSession.builder).getOrCreate() as session:
        yield session


@pytest.fixture(scope="module")
def duck(tmp_path_factory):
    """DuckDB with extensions from files. It downloads none, and checks their signatures."""
    folder = tmp_path_factory.mktemp("duckdb")
    config = {"extension_directory": str(folder), "autoinstall_known_extensions": False}
    with duckdb.connect(config=config) as connection:
        for name in ("avro", "iceberg"):
            import_extension(name, con=connection)
            connection.load_extension(name)
        yield connection


def by_id(rows):
    return sorted(rows, key=lambda row: row["id"])


def ours(spark, table, condition="true"):
    return by_id(
        row.asDict(recursive=True) for row in spark.table(table).where(condition).collect()
    )


@both_types
def test_iceberg_readers(spark, duck, tmp_path, table_type):
    t = f"shown_{table_type}"
    spark.sql(CREATE.format(t=t, folder=tmp_path, table_type=table_type))
    switch_on = "ALTER TABLE {t} SET TBLPROPERTIES ('hudi-sql.iceberg' = 'true')"

    for statements in ([switch_on], CHANGES, COLUMN_CHANGES):
        for statement in statements:
            spark.sql(statement.format(t=t))
        for condition in ("id >= 0", "p = 'a b' AND n > 0"):
            expected = ours(spark, t, condition)
            scan = StaticTable.from_metadata(str(tmp_path)).scan(row_filter=condition)
            query = duck.sql(f"SELECT * FROM iceberg_scan('{tmp_path}') WHERE {condition}")
            assert by_id(scan.to_arrow().to_pylist()) == expected
            assert by_id(query.to_arrow_table().to_pylist()) == expected


@both_types
def test_hudis_rust_reader(spark, tmp_path, table_type):
    t = f"plain_{table_type}"
    for statement in (CREATE, *CHANGES):
        spark.sql(statement.format(t=t, folder=tmp_path, table_type=table_type))

    batches = HudiTableBuilder.from_base_uri(str(tmp_path)).build().read()

    columns = spark.table(t).columns
    assert by_id(row for batch in batches for row in batch.select(columns).to_pylist()) == ours(
        spark, t
    )
