"""What configure does to a builder before any JVM has started."""

import os
import shlex

import pytest
from pyspark import SparkContext
from pyspark.sql import SparkSession

import hudi_sql

OURS = "io.hudisql.HudiSqlExtension"


@pytest.fixture(autouse=True)
def _no_jvm(monkeypatch):
    monkeypatch.setattr(SparkContext, "_active_spark_context", None)
    monkeypatch.setattr(SparkContext, "_jvm", None)


def configured(builder=None):
    options = hudi_sql.configure(builder or SparkSession.builder)._options
    jars = options["spark.jars"].replace(hudi_sql.jar_path().as_uri(), "OURS")
    return jars, options["spark.sql.extensions"].replace(OURS, "OURS")


@pytest.mark.parametrize(
    ("build", "line"),
    [("2.12-3.5.1", 3), ("2.12-3.5.6-amzn-2", 3), ("2.13-4.0.1", 4), ("2.13-4.3.0", 4)],
)
def test_picks_the_jar_for_the_spark(fake_spark, build, line):
    fake_spark(build)
    assert hudi_sql.jar_path().name == f"hudi-sql-spark{line}-{hudi_sql.__version__}.jar"


@pytest.mark.parametrize("build", ["2.12-3.4.4", "2.13-3.5.4", "2.11-2.4.8", "2.13-5.0.0"])
def test_another_spark_is_refused(fake_spark, build):
    fake_spark(build)
    scala, spark = build.split("-")
    with pytest.raises(hudi_sql.SetupError, match=f"has Spark {spark} with Scala {scala}"):
        configured()


def test_a_wrong_spark_home_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("SPARK_HOME", str(tmp_path))
    with pytest.raises(hudi_sql.SetupError, match="correct SPARK_HOME"):
        configured()


def test_a_remote_spark_is_refused():
    with pytest.raises(hudi_sql.SetupError, match="Give the server the jar"):
        configured(SparkSession.builder.config("spark.remote", "sc://127.0.0.1"))


def test_the_builders_settings_stay_and_ours_come_last_once():
    builder = SparkSession.builder.config("spark.jars", "a.jar, b.jar")
    builder.config("spark.sql.extensions", f"{OURS},x.Y")
    assert configured(hudi_sql.configure(builder)) == ("a.jar,b.jar,OURS", "x.Y,OURS")


def test_the_installations_defaults_stay(fake_spark):
    conf = fake_spark() / "conf"
    conf.mkdir()
    (conf / "spark-defaults.conf").write_text(
        "spark.jars   a.jar,\\\n  s3a\\://b.jar\n# spark.jars c.jar\nspark.sql.extensions = x.Y \n"
    )
    assert configured() == ("a.jar,s3a://b.jar,OURS", "x.Y,OURS")
    assert configured(SparkSession.builder.config("spark.sql.extensions", "z.Z"))[1] == "z.Z,OURS"


@pytest.mark.parametrize(
    "jars", ["--jars 'a b.jar'", "'--jars=a b.jar'", "-c 'spark.jars=a b.jar'"]
)
def test_submitted_arguments_stay(monkeypatch, jars):
    monkeypatch.setenv(
        "PYSPARK_SUBMIT_ARGS", f"{jars} --conf spark.sql.extensions=x.Y pyspark-shell"
    )
    assert configured() == ("a b.jar,OURS", "x.Y,OURS")
    assert shlex.split(os.environ["PYSPARK_SUBMIT_ARGS"])[-3:] == [
        "--jars",
        f"a b.jar,{hudi_sql.jar_path().as_uri()}",
        "pyspark-shell",
    ]
