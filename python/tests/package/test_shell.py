"""The package's command and bin/hudi-sql."""

import subprocess

import pytest

import hudi_sql
from support import ROOT, run

both_commands = pytest.mark.parametrize("command", ["hudi-sql", ROOT / "bin/hudi-sql"], ids=str)


def jars_of(words):
    assert words.count("--jars") == 1
    return [jar.rsplit("/", 1)[-1] for jar in words[words.index("--jars") + 1].split(",")]


def test_the_shell_makes_hudi_tables_and_shows_a_mistake_without_a_stack():
    script = """
        CREATE TABLE t (id INT, v STRING) TBLPROPERTIES (primaryKey = 'id');
        INSERT INTO t VALUES (1, 'a'), (2, 'b');
        UPDATE t SET v = 'changed' WHERE id = 2;
        SELECT concat(_hoodie_record_key, ' is ', v) FROM t;
        INSERT INTO t VALUES (1, 'again');
    """
    done = subprocess.run(["hudi-sql", "-e", script], capture_output=True, text=True, check=False)
    assert {"1 is a", "2 is changed"} <= set(done.stdout.splitlines()), done.stderr
    assert done.returncode == 1
    assert "[HUDI_DUPLICATE_KEY]" in done.stderr
    assert "\tat io.hudisql" not in done.stderr


def test_print_jar():
    assert run("hudi-sql", "--print-jar") == f"{hudi_sql.jar_path()}\n"


def test_another_spark_is_refused_in_one_line(fake_spark):
    fake_spark("2.12-3.4.4")
    done = subprocess.run(["hudi-sql"], capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert done.stderr.startswith("hudi-sql: The hudi-sql package is for Spark 3.5")


@both_commands
def test_what_spark_is_given(fake_spark, monkeypatch, command):
    fake_spark("2.13-4.3.0")
    monkeypatch.delenv("SPARK_LOCAL_IP")

    *words, properties, address = run(command, "--serve", "--jars", "a b.jar").splitlines()

    assert jars_of(words) == [f"hudi-sql-spark4-{hudi_sql.__version__}.jar", "a b.jar"]
    assert "hive.server2.thrift.bind.host=127.0.0.1" in words
    assert "-Dspark.sql.sources.default=hudi" in properties
    assert "-Dspark.sql.legacy.createHiveTableByDefault=false" in properties
    assert address == "ip=127.0.0.1"
    assert run(command, "--master", "yarn").endswith("ip=\n")


@pytest.mark.parametrize(
    ("build", "bundle"),
    [("2.12-3.5.4", "hudi-spark3.5-bundle"), ("2.13-4.0.5", "hudi-spark4.0-bundle")],
)
def test_the_clones_command_adds_a_bundle_unless_spark_has_one(fake_spark, build, bundle):
    home = fake_spark(build)
    assert jars_of(run(ROOT / "bin/hudi-sql").splitlines())[1].startswith(bundle)
    (home / f"jars/{bundle}.jar").touch()
    assert len(jars_of(run(ROOT / "bin/hudi-sql").splitlines())) == 1
