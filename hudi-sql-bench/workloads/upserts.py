"""A job as Hudi's quick start writes one, on the data of orders.sql. See bin/benchmark-pyspark."""

import re
import sys
from pathlib import Path

from pyspark.sql import SparkSession

WARM_UP_ROWS = 100_000
TYPES = {"cow": "COPY_ON_WRITE", "mor": "MERGE_ON_READ"}
# The name of each upsert, and the view of orders.sql that has its rows.
UPSERTS = {"upsert_1pct": "spread", "upsert_recent": "recent", "upsert_25pct": "bulk"}

engine, table_type, data, rows, rounds = sys.argv[1:]
spark = SparkSession.builder.appName("upserts").getOrCreate()
meter = spark._jvm.io.hudisql.bench.PythonRun

options = {
    "hoodie.table.name": "orders",
    "hoodie.datasource.write.table.type": TYPES[table_type],
    "hoodie.datasource.write.recordkey.field": "order_id",
    "hoodie.datasource.write.partitionpath.field": "day",
    "hoodie.datasource.write.precombine.field": "version",
    # In place of Hudi's default gzip, which would flatter us.
    "hoodie.parquet.compression.codec": "zstd",
}
if engine == "HUDI":
    # It would listen on every interface.
    options["hoodie.embed.timeline.server"] = "false"


def prepare(size):
    """Input files are made once and shared by both engines."""
    folder = Path(data, str(size))
    workload = Path(__file__).with_name("orders.sql").read_text()
    for sql in re.findall(r"^-- prepare\n(.*?)(?=^-- )", workload, re.MULTILINE | re.DOTALL):
        sql = sql.replace("$ROWS", str(size)).replace("$DATA", str(folder))
        written = re.match("INSERT OVERWRITE DIRECTORY '(.*?)'", sql)
        if not (written and Path(written[1], "_SUCCESS").exists()):
            spark.sql(sql)


def job(name):
    path = f"{spark.sparkContext.getConf().get('spark.sql.warehouse.dir')}/{name}/orders"
    orders = spark.table("base")
    meter.start()
    orders.write.format("hudi").options(**options).mode("overwrite").save(path)
    meter.record("create", "")

    for step, view in UPSERTS.items():
        meter.start()
        spark.table(view).write.format("hudi").options(**options).mode("append").save(path)
        meter.record(step, "")

    every_column = ", ".join(["_hoodie_record_key", "_hoodie_partition_path", *orders.columns])
    meter.start()
    stored = spark.read.format("hudi").load(path)
    answer = stored.selectExpr("count(*)", f"bit_xor(xxhash64({every_column}))").first()
    meter.record("read_all", str(tuple(answer)))


prepare(min(int(rows), WARM_UP_ROWS))
job("warm")
prepare(int(rows))
meter.endWarmUp()
for number in range(int(rounds)):
    job(f"round{number}")
spark.stop()
