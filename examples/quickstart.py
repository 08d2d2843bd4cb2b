"""hudi-sql from PySpark. After `pip install .`, run it with python or spark-submit."""

import tempfile

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

import hudi_sql

spark = hudi_sql.configure(SparkSession.builder).getOrCreate()

with tempfile.TemporaryDirectory() as folder:
    table = f"hudi.`{folder}/stock`"
    spark.sql(f"""
        CREATE TABLE {table} (item STRING, qty BIGINT) USING hudi
        TBLPROPERTIES (primaryKey = 'item')""")
    spark.sql(f"INSERT INTO {table} VALUES (?, ?), (?, ?)", args=["bolt", 10, "nut", 4])
    loaded = spark.sql("DESCRIBE HISTORY IDENTIFIER(:table)", args={"table": table}).first()[0]

    delivery = spark.createDataFrame([("nut", 6), ("pin", 9)], "item STRING, qty BIGINT")
    delivery.createOrReplaceTempView("delivery")
    counts = spark.sql(f"""
        MERGE INTO {table} t USING delivery s ON t.item = s.item
        WHEN MATCHED THEN UPDATE SET qty = t.qty + s.qty
        WHEN NOT MATCHED THEN INSERT *""").first()
    print(f"{counts.num_updated_rows} updated, {counts.num_inserted_rows} inserted")
    spark.sql(f"SELECT * FROM {table} ORDER BY item").show()

    try:
        spark.sql(f"INSERT INTO {table} VALUES (:item, 0)", args={"item": "bolt"})
    except PySparkException as refused:
        print(refused)

    spark.sql(f"RESTORE {table} TO VERSION AS OF :version", args={"version": loaded})
    spark.sql(f"SELECT * FROM {table} ORDER BY item").show()
