"""What PySpark will tell the JVM at its launch, apart from the builder's options."""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path

from hudi_sql._installation import spark_home

_VARIABLE = "PYSPARK_SUBMIT_ARGS"


def submitted_settings() -> dict[str, str]:
    """The settings in ``PYSPARK_SUBMIT_ARGS``."""
    pairs = (text.partition("=") for text in _values("--conf", "-c"))
    settings = {key: value for key, _, value in pairs}
    for option, key in (("--jars", "spark.jars"), ("--packages", "spark.jars.packages")):
        if given := _values(option):
            settings[key] = given[-1]
    return settings


def default_settings() -> dict[str, str]:
    """The settings in ``spark-defaults.conf``, or in the file that is named in its place."""
    folder = Path(os.environ.get("SPARK_CONF_DIR") or spark_home() / "conf")
    named = _values("--properties-file")
    file = Path(named[-1]) if named else folder / "spark-defaults.conf"
    if not file.is_file():
        return {}
    unfolded = re.sub(r"\\\n[ \t]*", "", file.read_text(encoding="utf-8"))
    pairs = re.findall(r"^[ \t]*(spark\.[^\s=:]+)[ \t]*[=:]?(.*)", unfolded, re.MULTILINE)
    return {key: re.sub(r"\\(.)", r"\1", value.strip()) for key, value in pairs}


def submit_jars(jars: str) -> None:
    """Overrules the jars in ``PYSPARK_SUBMIT_ARGS``: Spark heeds only the last ``--jars``."""
    *options, application = _words()
    os.environ[_VARIABLE] = shlex.join([*options, "--jars", jars, application])


def _words() -> list[str]:
    return shlex.split(os.environ.get(_VARIABLE) or "pyspark-shell")


def _values(*names: str) -> list[str]:
    words = _words()
    values = []
    for word, following in zip(words, words[1:]):
        name, joined, value = word.partition("=")
        if name in names:
            values.append(value if joined else following)
    return values
