"""Points dbt's own fixtures at hudi-sql --serve, with Hudi as the format of every table."""

import pytest
import yaml
from dbt.tests.fixtures.project import *  # noqa: F403

REPEATED_KEY = "unique_key is the primary key, and this model stores a key twice"
UNKNOWN_KEY = "A key that is no column fails the first run, and dbt expects only the second to fail"
EXPECTED_FAILURES = {
    "test__one_unique_key": REPEATED_KEY,
    "test__unary_unique_key_list": REPEATED_KEY,
    "test__incremental_predicates": REPEATED_KEY,
    "test__duplicated_unary_unique_key_list": "The key names a column twice, and its values repeat",
    "test__bad_unique_key": UNKNOWN_KEY,
    "test__bad_unique_key_list": UNKNOWN_KEY,
    "test_run_incremental_append_new_columns": "UPDATE SET * needs a column that the model lost",
    "test_run_incremental_sync_all_columns": "dbt-spark refuses to drop a column",
}


def pytest_collection_modifyitems(items):
    for item in items:
        if item.name in EXPECTED_FAILURES:
            reason = EXPECTED_FAILURES[item.name]
            item.add_marker(pytest.mark.xfail(reason=reason, raises=AssertionError))


@pytest.fixture(scope="class")
def logs_dir(tmp_path_factory):
    """dbt's own would be in the clone."""
    folder = str(tmp_path_factory.mktemp("logs"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DBT_LOG_PATH", folder)
        yield folder


@pytest.fixture(scope="class")
def dbt_profile_target(installed_server):
    return {
        "type": "spark",
        "method": "thrift",
        "host": "127.0.0.1",
        "port": installed_server.port,
        "user": "dbt",
        "threads": 4,
        "poll_interval": 1,
    }


@pytest.fixture(scope="class")
def dbt_project_yml(project_root, project_config_update):
    project = {"name": "test", "profile": "test", **project_config_update}
    project.setdefault("flags", {})["send_anonymous_usage_stats"] = False
    for kind in ("seeds", "models", "snapshots"):
        project.setdefault(kind, {})["+file_format"] = "hudi"
    project_root.join("dbt_project.yml").write(yaml.safe_dump(project))
    return project
