import pytest


@pytest.fixture
def fake_spark(tmp_path, monkeypatch):
    """Sets SPARK_HOME to a stand-in, whose spark-submit prints what it was given."""

    def make(build="2.12-3.5.4"):
        home = tmp_path / "a spark"
        (home / "jars").mkdir(parents=True)
        (home / f"jars/spark-core_{build}.jar").touch()
        submit = home / "bin/spark-submit"
        submit.parent.mkdir()
        submit.write_text(
            '#!/bin/sh\nprintf "%s\\n" "$@" "$SPARK_SUBMIT_OPTS" "ip=$SPARK_LOCAL_IP"'
        )
        submit.chmod(0o755)
        monkeypatch.setenv("SPARK_HOME", str(home))
        monkeypatch.delenv("SPARK_CONF_DIR")
        return home

    return make
