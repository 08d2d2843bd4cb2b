"""Finds the Spark that PySpark runs, and the files that this package carries for it."""

from __future__ import annotations

import os
import re
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path


class SetupError(RuntimeError):
    """hudi-sql cannot be added to this Spark. The message says what to do instead."""


def runtime_folder() -> Path:
    # In an editable install, that is not beside this file.
    return Path(str(distribution("hudi-sql").locate_file("hudi_sql/runtime")))


def spark_home() -> Path:
    if home := os.environ.get("SPARK_HOME"):
        return Path(home)
    pyspark = find_spec("pyspark")
    if pyspark is None or pyspark.origin is None:
        raise SetupError("hudi-sql needs Spark: pip install pyspark, or set SPARK_HOME.")
    return Path(pyspark.origin).parent


def jar_path() -> Path:
    """Returns the jar for the Spark in ``SPARK_HOME``, or else for the installed PySpark.

    Raises:
        SetupError: There is no such Spark, or no jar for it.
    """
    home = spark_home()
    core = next(home.glob("jars/spark-core_*-*.jar"), None)
    if core is None:
        raise SetupError(
            f"There is no Spark in {home}: it lacks jars/spark-core. "
            "Install the whole of pyspark, or correct SPARK_HOME."
        )
    scala, spark = core.stem.removeprefix("spark-core_").split("-", 1)
    if not re.match(r"2\.12-3\.5\.|2\.13-4\.", f"{scala}-{spark}"):
        raise SetupError(
            "The hudi-sql package is for Spark 3.5 with Scala 2.12, and for Spark 4. "
            f"{home} has Spark {spark} with Scala {scala}."
        )
    return next(runtime_folder().glob(f"hudi-sql-spark{spark[0]}-*.jar"))
