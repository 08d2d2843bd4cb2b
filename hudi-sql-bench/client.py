"""Runs the statements of a workload as a notebook does. See PythonClient.java."""

from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("benchmark").getOrCreate()
bench = spark._jvm.io.hudisql.bench.PythonClient
while True:
    rows = spark.sql(bench.nextStatement()).collect()
    bench.answer(["|".join(map(str, row)) for row in rows])
