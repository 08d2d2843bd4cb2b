"""hudi-sql for PySpark: ``spark = hudi_sql.configure(SparkSession.builder).getOrCreate()``."""

from importlib.metadata import version

from hudi_sql._builder import configure
from hudi_sql._installation import SetupError, jar_path

__all__ = ["SetupError", "configure", "jar_path"]
__version__ = version("hudi-sql")
