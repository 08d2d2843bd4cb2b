package io.hudisql.spark.jobs;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job leaves the same table on us as on stock Hudi, and either can go on after the other. */
class SameAsStockTest {
  private static final String USUAL = "key=id partition=p order=ts";
  private static final String FIRST =
      rows("(1, 'a', 5, 'x'), (1, 'newer', 6, 'x'), (2, 'b', 5, 'y/z'), (3, 'c', 5, NULL)");
  private static final String SECOND =
      rows("(1, 'late', 4, 'x'), (2, 'tie', 5, 'y/z'), (3, 'moved', 6, 'x'), (4, 'd', 1, 'w w')");
  private static final String THIRD = rows("(1, 'last', 9, 'x'), (4, 'last', 9, 'w w')");

  private static String rows(String values) {
    return "SELECT id, nullif(v, '') v, ts, nullif(p, '') p FROM VALUES "
        + values
        + " AS t(id, v, ts, p)";
  }

  @Test
  void anUpsertJob() {
    new Twins(USUAL + " hoodie.upsert.shuffle.parallelism=2")
        .write("overwrite", FIRST, "")
        .haveOneDefinition()
        .swap()
        .append(SECOND, "")
        .agree(5);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "5 type=MERGE_ON_READ ~hive_style_partitioning=true ~partitionpath.urlencode=true",
        "5 order= hoodie.index.type=BLOOM hoodie.table.cdc.enabled=true hoodie.database.name=db",
        "4 partition= generator=~keygen.NonpartitionedKeyGenerator hoodie.metadata.enable=false",
        "5 generator=~keygen.ComplexKeyGenerator payload=~common.model.OverwriteWithLatestAvroPayload",
        "5 key=id,p payload=~common.model.DefaultHoodieRecordPayload hoodie.write.table.version=6 hoodie.write.auto.upgrade=false hoodie.metadata.index.column.stats.enable=false",
        "4 hoodie.index.type=GLOBAL_SIMPLE",
        "5 hoodie.index.type=BUCKET hoodie.bucket.index.num.buckets=2 type=MERGE_ON_READ",
        "5 payload=~common.model.PartialUpdateAvroPayload"
      })
  void upsertsUnder(String countAndOptions) {
    int count = countAndOptions.charAt(0) - '0';
    String first =
        countAndOptions.contains("order= ") ? FIRST.replace("(1, 'a', 5, 'x'), ", "") : FIRST;
    new Twins(USUAL + countAndOptions.substring(1))
        .append(first, "")
        .append(SECOND, "")
        .agree(count)
        .haveOneDefinition()
        .swap()
        .append(THIRD, "")
        .agree(count);
  }

  @Tag("long")
  @Test
  void aDeleteMarkerAndANewName() {
    String marker = " hoodie.payload.delete.field=v hoodie.payload.delete.marker=tie";
    new Twins(USUAL + marker)
        .append(FIRST, "")
        .write("overwrite", FIRST, "hoodie.table.name=rides")
        .haveOneDefinition()
        .swap()
        .append(SECOND, "hoodie.table.name=rides")
        .agree(4);
  }

  @Tag("long")
  @Test
  void aRecordIndexKeepsARowInItsPartition() {
    new Twins(USUAL + " hoodie.index.type=RECORD_INDEX hoodie.metadata.record.index.enable=true")
        .append(FIRST, "")
        .append(SECOND, "")
        .agree(4)
        .swap()
        .append(rows("(1, 'moved', 9, 'v')"), "hoodie.record.index.update.partition.path=true")
        .agree(4);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "partition=at generator=~keygen.TimestampBasedKeyGenerator",
        "partition=p:SIMPLE,at:TIMESTAMP"
      })
  void generatedPartitions(String options) {
    String rows = "SELECT id, %d ts, 'x' p, id * 86400 at, date'2024-02-29' day FROM range(%d)";
    new Twins(
            "key=id,day order=ts hoodie.keygen.timebased.timestamp.type=UNIX_TIMESTAMP"
                    .replace("id,day", options.contains(":") ? "id,day" : "id")
                + " hoodie.keygen.timebased.output.dateformat=yyyyMMdd hoodie.keygen.timebased.timezone=GMT "
                + options)
        .append(rows.formatted(1, 2), "")
        .haveOneDefinition()
        .swap()
        .append(rows.formatted(2, 3), "")
        .append(rows.formatted(0, 1), "op=delete")
        .agree(2);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"COPY_ON_WRITE", "MERGE_ON_READ"})
  void operations(String type) {
    new Twins(USUAL + " type=" + type)
        .append(FIRST, "op=bulk_insert hoodie.combine.before.insert=true")
        .append(SECOND, "op=insert ~insert.drop.duplicates=true")
        .append("SELECT 1 id, 'x' p", "op=delete")
        .agree(4)
        .swap()
        .append(THIRD, "op=insert")
        .agree(6)
        .append(rows("(7, 'a', 1, 'x'), (7, 'b', 2, 'x')"), "op=insert_overwrite")
        .append(THIRD, "op=delete_partition ~partitions.to.delete=y/*,absent")
        .agree(5)
        .append(rows("(0, '', 0, 'w w')"), "op=delete_partition")
        .agree(3)
        .swap()
        .write("overwrite", FIRST, "op=insert_overwrite_table")
        .agree(4)
        .write("overwrite", "SELECT 1 id, 2.5D other, 1 ts, 'x' p", "")
        .agree(1);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"COPY_ON_WRITE", "MERGE_ON_READ"})
  void theQuickStartWithoutAKey(String type) {
    String changed =
        "SELECT _hoodie_commit_time, _hoodie_commit_seqno, _hoodie_record_key, _hoodie_partition_path, _hoodie_file_name, id, upper(v) v, ts, p FROM stored WHERE id = ";
    new Twins("partition=p type=" + type)
        .write("overwrite", FIRST, "")
        .haveOneDefinition()
        .append(changed + 2, "op=upsert")
        .swap()
        .append(changed + 1, "op=delete")
        .append(THIRD, "")
        .agree(4);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"COPY_ON_WRITE", "MERGE_ON_READ"})
  void columnsThatComeAndWiden(String type) {
    new Twins("key=id order=ts type=" + type)
        .append("SELECT id, 1 ts, 1 n, named_struct('a', 1) s FROM range(4)", "")
        .swap()
        .append(
            "SELECT id, 2 ts, nullif(5000000000, id) n, named_struct('a', 2, 'b', nullif('b', '')) s, nullif(id = 0, false) _hoodie_is_deleted FROM range(2)",
            "")
        .agree(3)
        .swap()
        .append("SELECT 2L id, 3 ts, 7 n", "hoodie.write.set.null.for.missing.columns=true")
        .agree(3);
  }
}
