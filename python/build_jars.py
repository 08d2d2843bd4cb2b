"""Puts the jars into the wheel. Maven builds those that are missing or older than their source."""

import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUILD = "set -e; root=$PWD; source bin/runtime/jars.sh; module=$1; build_if_stale; extension_jar"


class BuildJars(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for module in ("hudi-sql-spark3", "hudi-sql-spark4"):
            printed = subprocess.check_output(["bash", "-c", BUILD, "-", module], cwd=self.root)
            jar = Path(printed.decode().strip())
            build_data["force_include"][str(jar)] = f"hudi_sql/runtime/{jar.name}"
