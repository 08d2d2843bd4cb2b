package io.hudisql.table.setting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingCheckTest {
  @ParameterizedTest
  @CsvSource({
    "primary_key, id, primaryKey",
    "PRIMARY-KEY, id, primaryKey",
    "primary key, id, primaryKey",
    "primaryKeys, id, primaryKey",
    "primarKey, id, primaryKey",
    "record_key, id, primaryKey",
    "hoodie.primaryKey, id, primaryKey",
    "pre_combine_field, ts, orderingFields",
    "precombine.field, ts, orderingFields",
    "orderingField, ts, orderingFields",
    "table_type, MERGE_ON_READ, type",
    "tableType, mor, type",
    "append_only, true, delta.appendOnly",
    "delta.append_only, true, delta.appendOnly",
    "delta.appendOnly, yes, true",
    "hoodie.clean.hours.retaind, 720, hoodie.clean.hours.retained",
    "hoodie_clean_hours_retained, 720, hoodie.clean.hours.retained",
    "hudi.clean.hours.retained, 720, hoodie.clean.hours.retained",
    "spark.hoodie.index.type, BLOOM, hoodie.index.type",
    "HOODIE.INDEX.TPYE, BLOOM, hoodie.index.type",
    "hoodie.upsert.shuffle.paralelism, 2, hoodie.upsert.shuffle.parallelism",
    "hoodie.write.lock.provder, a.B, hoodie.write.lock.provider",
    "hoodie.table.cdc.enable, true, hoodie.table.cdc.enabled",
    "hoodie.nothing.like.it, 1, settings.md",
    "hoodie.bootstrap.base.path, /a, Leave it out",
    "hoodie.clustering.inline, true, OPTIMIZE",
    "hoodie.combine.before.insert, true, hoodie.datasource.insert.dup.policy",
    "hoodie.bloom.index.update.partition.path, false, a row moves",
    "hoodie.datasource.write.operation, upsert, hoodie.spark.sql.insert.into.operation",
    "hoodie.datasource.query.type, read_optimized, option of a read",
    "hudi-sql.anything, true, settings.md",
    "delta.constraints.positive, v > 0, ADD CONSTRAINT",
    "delta.logRetentionDuration, interval 9 days, hoodie.clean.hours.retained",
    "Delta.DeletedFileRetentionDuration, interval 9 days, hoodie.clean.hours.retained",
    "delta.universalFormat.enabledFormats, iceberg, hudi-sql.iceberg",
    "delta.enableIcebergCompatV2, true, hudi-sql.iceberg",
    "delta.enableRowTracking, true, settings.md",
    "history.expire.max-snapshot-age-ms, 1, hoodie.clean.hours.retained",
    "history.expire.min-snapshots-to-keep, 1, hoodie.clean.commits.retained",
    "write.merge.mode, merge-on-read, type",
    "write.format.default, orc, Parquet",
    "format-version, 2, hoodie.write.table.version",
    "txnAppId, job, option of a write"
  })
  void aPropertyThatWouldDoNothingIsRefusedWithItsRemedy(String name, String value, String remedy) {
    assertThatThrownBy(() -> SettingCheck.PROPERTY.check(Map.of(name, value)))
        .message()
        .containsSubsequence(name, remedy);
  }

  @ParameterizedTest
  @CsvSource({
    "team, sales",
    "key, 1",
    "types, many",
    "tag, gold",
    "branch, north",
    "table_type, EXTERNAL",
    "primary_owner, ada",
    "starting_version, 3",
    "write.owner, ada",
    "PRIMARYKEY, id",
    "hoodie.upsert.shuffle.parallelism, 200",
    "hoodie.cleaner.parallelism, 200",
    "hoodie.clustering.inline, FALSE",
    "hoodie.datasource.hive_sync.mode, hms",
    "hoodie.write.concurrency.mode, optimistic_concurrency_control",
    "hoodie.write.lock.dynamodb.table, locks",
    "hoodie.write.lock.wait_time_ms_between_retry, 5",
    "hoodie.client.heartbeat.interval_in_ms, 5",
    "hoodie.keygen.timebased.timezone, UTC",
    "delta.enableChangeDataFeed, true",
    "commit.retry.num-retries, 9"
  })
  void ownAndHarmlessPropertiesPass(String name, String value) {
    assertThat(SettingCheck.PROPERTY.accepts(name, value)).isTrue();
  }

  @Test
  void optionsAreJudgedByWhereTheyStand() {
    for (String name : List.of("version_as_of", "versionAsOff", "snapshot-id", "replaceWhere")) {
      assertThat(SettingCheck.READ_OPTION.accepts(name, "1")).as(name).isFalse();
    }
    for (String name : List.of("replace_where", "merge-schema", "versionAsOf", "userMetadata")) {
      assertThat(SettingCheck.WRITE_OPTION.accepts(name, "true")).as(name).isFalse();
    }
    assertThat(SettingCheck.READ_OPTION.accepts("hoodie.datasource.write.operation", "upsert"))
        .isTrue();
  }

  @Test
  void aRefusalDoesNotShowTheValue() {
    assertThatThrownBy(() -> SettingCheck.PROPERTY.check(Map.of("hoodie.my.password", "s3cret")))
        .message()
        .doesNotContain("s3cret");
  }

  @Test
  void everyNameLeadsToItsSettingAndEveryDefaultIsOfItsType() {
    for (Setting setting : Setting.all()) {
      setting
          .names()
          .forEach(
              name -> assertThat(Setting.find(name.toUpperCase(Locale.ROOT))).contains(setting));
      setting
          .defaultValue()
          .ifPresent(value -> assertThat(setting.type().find(value)).contains(value));
    }
  }

  @Test
  void hudiDeclaresTheNamesThatWeTakeForItsOwn() {
    assertThat(Setting.all())
        .map(Setting::key)
        .filteredOn(key -> key.matches("hoodie\\.(?!datasource|sql|spark|enable|query).*"))
        .allMatch(HudiNames.ALL::contains);
  }
}
