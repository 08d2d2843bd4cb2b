"""Adds the jar and the extension to a session's builder."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hudi_sql import _launch
from hudi_sql._installation import SetupError, jar_path

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_EXTENSION = "io.hudisql.HudiSqlExtension"
_EXTENSIONS = "spark.sql.extensions"
_JARS = "spark.jars"
_PACKAGES = "spark.jars.packages"


def configure(builder: SparkSession.Builder) -> SparkSession.Builder:
    """Adds hudi-sql to the builder, and returns it. Call it last, before ``getOrCreate``.

    The extensions and jars that are set already stay, whether the builder has them, the command
    line, ``PYSPARK_SUBMIT_ARGS`` or ``spark-defaults.conf``.

    Raises:
        SetupError: Spark runs already without hudi-sql, is remote, or is of another version.
    """
    own: dict[str, str] = builder._options
    if own.get("spark.remote", os.environ.get("SPARK_REMOTE", "")).startswith("sc://"):
        raise SetupError(
            "A Spark Connect client needs no configure(). "
            f"Give the server the jar, and {_EXTENSIONS}={_EXTENSION}."
        )
    jar = jar_path()

    # Here, so that the shell starts without importing PySpark.
    from pyspark import SparkConf, SparkContext

    if (running := SparkContext._active_spark_context) is not None:
        if _EXTENSION in _items(running.getConf().get(_EXTENSIONS, "")):
            return builder
        raise SetupError(
            "It is too late to add hudi-sql, since Spark is running without it. "
            "Call configure() before the first getOrCreate(), or call spark.stop() first."
        )

    submitted: dict[str, str] = {}
    launched = SparkContext._jvm is not None or "PYSPARK_GATEWAY_PORT" in os.environ
    if launched:
        SparkContext._ensure_initialized()
        _load_into(SparkContext._jvm, jar)
        settings = {**dict(SparkConf().getAll()), **own}
    else:
        submitted = _launch.submitted_settings()
        settings = {**_launch.default_settings(), **submitted, **own}

    jars = _joined(f"{submitted.get(_JARS, '')},{settings.get(_JARS) or ''}", jar.as_uri())
    builder.config(_EXTENSIONS, _joined(settings.get(_EXTENSIONS) or "", _EXTENSION))
    if not launched and settings.get(_PACKAGES):
        # The launch adds the packages to spark.jars. The builder's would take them from executors.
        own.pop(_JARS, None)
        _launch.submit_jars(jars)
        return builder
    if _JARS in submitted:
        _launch.submit_jars(jars)
    return builder.config(_JARS, jars)


def _load_into(jvm: Any, jar: Path) -> None:
    """Does for a JVM that has started, as under spark-submit, what ``--jars`` would have done."""
    loader = jvm.Thread.currentThread().getContextClassLoader()
    if loader.getResource(_EXTENSION.replace(".", "/") + ".class") is not None:
        return
    if not loader.getClass().getName().startswith("org.apache.spark.util."):
        raise SetupError(f"It is too late to add a jar to this JVM. Start it with --jars {jar}.")
    loader.addURL(jvm.java.net.URL(jar.as_uri()))


def _items(listed: str) -> list[str]:
    return [item.strip() for item in listed.split(",") if item.strip()]


def _joined(listed: str, last: str) -> str:
    """Each item once. Our extension must follow the others, to see their statements first."""
    return ",".join([*dict.fromkeys(item for item in _items(listed) if item != last), last])
