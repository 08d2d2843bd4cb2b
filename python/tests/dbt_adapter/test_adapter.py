"""The suites of dbt-tests-adapter that write tables, and whose own SQL Spark can run."""

import pytest
from dbt.tests.adapter.basic import (
    test_base,
    test_ephemeral,
    test_generic_tests,
    test_incremental,
    test_snapshot_check_cols,
    test_snapshot_timestamp,
    test_table_materialization,
)
from dbt.tests.adapter.empty import test_empty
from dbt.tests.adapter.incremental import test_incremental_merge_exclude_columns as exclude_columns
from dbt.tests.adapter.incremental import test_incremental_microbatch as microbatch
from dbt.tests.adapter.incremental import test_incremental_on_schema_change as on_schema_change
from dbt.tests.adapter.incremental import test_incremental_predicates as predicates
from dbt.tests.adapter.incremental import test_incremental_unique_id as unique_id
from dbt.tests.adapter.relations import test_changing_relation_type as relation_type
from dbt.tests.adapter.simple_snapshot import test_snapshot


class Merging:
    @pytest.fixture(scope="class")
    def project_config_update(self):
        return {"models": {"+incremental_strategy": "merge"}}


class TestMaterializations(test_base.BaseSimpleMaterializations):
    pass


class TestTable(test_table_materialization.BaseTableMaterialization):
    pass


class TestEphemeral(test_ephemeral.BaseEphemeral):
    pass


class TestGenericTests(test_generic_tests.BaseGenericTests):
    pass


class TestEmpty(test_empty.BaseTestEmpty):
    pass


class TestChangeOfMaterialization(relation_type.BaseChangeRelationTypeValidator):
    pass


class TestIncremental(test_incremental.BaseIncremental):
    pass


class TestSameSchema(Merging, test_incremental.BaseIncrementalNotSchemaChange):
    pass


class TestExcludedColumns(Merging, exclude_columns.BaseMergeExcludeColumns):
    pass


class TestOnSchemaChange(Merging, on_schema_change.BaseIncrementalOnSchemaChange):
    pass


class TestUniqueKey(Merging, unique_id.BaseIncrementalUniqueKey):
    pass


class TestPredicates(predicates.BaseIncrementalPredicates):
    @pytest.fixture(scope="class")
    def project_config_update(self):
        predicate = "DBT_INTERNAL_DEST.id != 2"
        return {"models": {"+incremental_strategy": "merge", "+predicates": [predicate]}}


class TestMicrobatch(microbatch.BaseMicrobatch):
    @pytest.fixture(scope="class")
    def microbatch_model_sql(self):
        """dbt-spark needs a partition for each batch."""
        return """
            {{ config(materialized='incremental', incremental_strategy='microbatch',
                      event_time='event_time', batch_size='day', begin='2020-01-01',
                      unique_key='id', partition_by='day') }}
            select *, date(event_time) as day from {{ ref('input_model') }}
        """


class TestSnapshotByTimestamp(test_snapshot_timestamp.BaseSnapshotTimestamp):
    pass


class TestSnapshotByColumns(test_snapshot_check_cols.BaseSnapshotCheckCols):
    pass


class TestSnapshot(test_snapshot.BaseSimpleSnapshot):
    pass


class TestSnapshotOfSomeColumns(test_snapshot.BaseSnapshotCheck):
    pass
