"""The ``hudi-sql`` command: Spark's SQL shell or its Thrift server, with the extension."""

import os
import shutil
import sys

from hudi_sql._installation import SetupError, jar_path, runtime_folder, spark_home


def main() -> None:
    try:
        jar = jar_path()
    except SetupError as error:
        sys.exit(f"hudi-sql: {error}")
    if sys.argv[1:] == ["--print-jar"]:
        print(jar)
        return
    bash = shutil.which("bash") or sys.exit("hudi-sql: the shell needs bash on the PATH")
    home, runtime = spark_home(), runtime_folder()
    script = [runtime / "shell.sh", home / "bin/spark-submit", jar, runtime / "log4j2.properties"]
    command = [bash, *map(str, script), *sys.argv[1:]]
    os.execve(bash, command, {**os.environ, "SPARK_HOME": str(home)})
