"""Makes every Spark of the tests small, quiet and local, and keeps its files out of the clone."""

import os
import sys
from pathlib import Path

import pytest

from support import ROOT, Server

SPARK_DEFAULTS = """
spark.master local[2]
spark.ui.enabled false
spark.ui.showConsoleProgress false
spark.sql.shuffle.partitions 2
spark.driver.memory 2g
"""
# Without the optimising compiler the code cache would have 48 MB, which Spark fills.
JVM_OPTIONS = (
    "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC"
    " -Dderby.system.durability=test"
)


@pytest.fixture(scope="session", autouse=True)
def _local_spark(tmp_path_factory):
    conf = tmp_path_factory.mktemp("conf")
    (conf / "spark-defaults.conf").write_text(SPARK_DEFAULTS)
    (conf / "log4j2.properties").symlink_to(ROOT / "conf/log4j2.properties")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("SPARK_HOME", "SPARK_REMOTE", "PYSPARK_SUBMIT_ARGS", "HADOOP_CONF_DIR"):
            patch.delenv(name, raising=False)
        for name, value in {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "SPARK_CONF_DIR": conf,
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_SUBMIT_OPTS": JVM_OPTIONS,
            "HUDI_SQL_HOME": tmp_path_factory.mktemp("home"),
            "DO_NOT_TRACK": 1,
            "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
        }.items():
            patch.setenv(name, str(value))
        patch.chdir(tmp_path_factory.mktemp("work"))
        yield


@pytest.fixture(scope="session")
def installed_server(tmp_path_factory):
    """The Thrift server of the package's own command."""
    with Server("hudi-sql", tmp_path_factory.mktemp("server")) as server:
        yield server
