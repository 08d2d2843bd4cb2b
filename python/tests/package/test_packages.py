"""A session that has Maven packages of its own, as for S3 or Kafka."""

import sys
import zipfile

from support import run

PROGRAM = """
import hudi_sql
from pyspark.sql import SparkSession

builder = SparkSession.builder.config("spark.jars.packages", "org:fetched:1")
builder.config("spark.jars.ivySettings", "ivy.xml").config("spark.jars.ivy", "{folder}/cache")
spark = hudi_sql.configure(builder.config("spark.jars", "own.jar")).getOrCreate()
print(spark.sparkContext._jsc.sc().listJars().mkString(" "))
"""
IVY = """
<ivysettings>
  <settings defaultResolver="here"/>
  <resolvers>
    <filesystem name="here"><artifact pattern="{folder}/[artifact]-[revision].[ext]"/></filesystem>
  </resolvers>
</ivysettings>
"""


def test_executors_get_the_packages_too(tmp_path):
    for name in ("fetched-1.jar", "own.jar"):
        zipfile.ZipFile(tmp_path / name, "w").close()
    (tmp_path / "ivy.xml").write_text(IVY.format(folder=tmp_path))

    printed = run(sys.executable, "-c", PROGRAM.format(folder=tmp_path), cwd=tmp_path)

    for jar in ("org_fetched-1.jar", "own.jar", "hudi-sql-spark"):
        assert jar in printed.splitlines()[-1]
