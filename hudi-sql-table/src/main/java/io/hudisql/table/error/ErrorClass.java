package io.hudisql.table.error;

import java.util.Locale;

/** Every error of the product: a stable name, a SQLSTATE and a message that says what to do. */
public enum ErrorClass {
  HUDI_AMBIGUOUS_COLUMN_ORDER(
      "42000",
      "The query has the columns of %s in another order: %s. Write INSERT ... BY NAME to match them by name, or list the columns after the table's name to match them by position."),
  HUDI_APPEND_ONLY(
      "42809",
      "Table %s is append-only, and %s would change or remove its rows. Nothing was written. To allow that, set its property delta.appendOnly to false."),
  HUDI_BUNDLE_UNSUPPORTED(
      "0A000",
      "%s needs a certain Hudi bundle on the classpath, and found %s. Add %s with --packages or --jars, in the same way as hudi-sql."),
  HUDI_CATALOG_BEHIND(
      "58030",
      "The statement has changed %s and its rows are in, so do not run it again. But the catalog could not be updated; the next statement or MSCK REPAIR TABLE mends that. Cause: %s"),
  HUDI_CHECK_VIOLATION("23514", "A row for %s breaks the constraint %s: %s. Nothing was written."),
  HUDI_COLUMN_NOT_STORABLE("42000", "Hudi cannot store column %s: %s."),
  HUDI_COMMITTED_WITH_ERROR(
      "58030",
      "The statement is committed to %s as version %s, so do not run it again. A later step failed: %s"),
  HUDI_COMMIT_UNKNOWN(
      "40003",
      "Storage failed while version %2$s of %1$s was being committed, and cannot say whether it arrived. The table's next write settles that: look for the version in its history after one, such as OPTIMIZE, before you run the statement again. Cause: %3$s"),
  HUDI_COMPUTED_COLUMN_ASSIGNED(
      "428C9", "Column %2$s of %1$s is %3$s: %4$s. Nothing was written. Leave the column out."),
  HUDI_CONCURRENT_CHANGE("40001", "The statement was not applied to %s, because %s. Run it again."),
  HUDI_DUPLICATE_KEY(
      "23505",
      "Duplicate primary key %2$s in %1$s: %3$s. Nothing was written. To let INSERT replace rows, set hoodie.spark.sql.insert.into.operation=upsert or give the table an ordering field."),
  HUDI_FILE_DAMAGED(
      "XX001",
      "File %s is damaged: %s. Put it back from a backup. CHECK TABLE lists every such file."),
  HUDI_IDENTITY_EXHAUSTED(
      "2200H",
      "Identity column %2$s of %1$s would overflow: it needs %3$s, which %4$s cannot hold. Nothing was written."),
  HUDI_INVALID_CONSTRAINT("42000", "Invalid constraint %s for %s: %s."),
  HUDI_INDEX_EXISTS("42710", "Table %s already has an index %s."),
  HUDI_INDEX_NOT_FOUND("42704", "Table %s has no index %s. SHOW INDEXES lists them."),
  HUDI_ICEBERG_BEHIND(
      "58030",
      "The statement has changed %s and its rows are in, so do not run it again. But its Iceberg metadata could not be brought up to date; the next statement or MSCK REPAIR TABLE mends that. Cause: %s"),
  HUDI_INVALID_ARGUMENT("22023", "Invalid argument for %s: %s."),
  HUDI_INVALID_COMPUTED_COLUMN("42621", "Column %2$s of %1$s cannot be %3$s: %4$s."),
  HUDI_INVALID_INPUT("22000", "Cannot load %s: %s. Nothing was written."),
  HUDI_INVALID_PARTITION_SPEC("42000", "Invalid PARTITION clause for %s: %s."),
  HUDI_INVALID_PARTITION_VALUE("22023", "Partition column %2$s of %1$s cannot hold '%3$s': %4$s."),
  HUDI_INVALID_PROPERTY("22023", "Invalid value '%2$s' for %1$s: %3$s."),
  HUDI_INVALID_VIEW("42000", "Invalid materialized view %s: %s."),
  HUDI_KEYS_SPELLED_ALIKE(
      "23505",
      "Two different primary keys of %s would both be stored as '%s', and Hudi would take them for one. Nothing was written. Change one of the keys."),
  HUDI_LOCATION_IN_USE("42710", "Cannot create %s at location %s: %s."),
  HUDI_LOCK_TIMEOUT(
      "55P03",
      "Could not lock %s within %s seconds, because another writer holds the lock. Nothing was written. Run the statement again, or raise hoodie.write.lock.wait_time_ms."),
  HUDI_META_COLUMN_ASSIGNED("42808", "Column %2$s of %1$s is kept by Hudi and cannot be assigned."),

  HUDI_NEEDS_NEWER_SPARK("0A000", "%s needs Spark 3.5 or later with Hudi 1.x. %s."),
  HUDI_NEEDS_OWN_FILES(
      "0A000",
      "There is no %s, since a Hudi table needs data files of its own, with Hudi's meta columns. Copy the table with CLONE: %s."),
  HUDI_NOT_A_TABLE(
      "42P01", "There is no Hudi table at %s. To create one, give its columns or AS SELECT."),
  HUDI_NOT_A_VIEW("42809", "%s needs a materialized view of Hudi's, and %s is none."),
  HUDI_NOT_HUDI("42809", "%s needs a Hudi table, and the statement names something else."),
  HUDI_NULL_KEY(
      "23502",
      "A row for %s has a NULL or empty primary key (%s). Nothing was written. Filter such rows out or give them a key."),
  HUDI_NULL_VALUE("23502", "Column %2$s of %1$s cannot be NULL: %3$s. Nothing was written."),
  HUDI_PROCEDURE_NOT_FOUND("42883", "There is no procedure %s. CALL help() lists them."),
  HUDI_PROCEDURE_UNSUPPORTED("0A000", "hudi-sql does not run %s: %s."),
  HUDI_REVERT_CONFLICT(
      "40001",
      "Cannot revert commit %2$s of %1$s, because a later commit changed the same rows: %3$s. Nothing was written. Revert the later commits first, or use RESTORE."),
  HUDI_SCHEMA_MISMATCH("42000", "The definition given for %s does not match the table: %s."),
  HUDI_SCHEMA_REGISTRY_FAILED(
      "08001", "Cannot get a schema from the registry: %s. Nothing was written."),
  HUDI_SETTING_REFUSED("22023", "%s would have no effect: %s."),
  HUDI_SOURCE_CHANGED(
      "55000", "Source %s does not go on from where %s left it: %s. Nothing was written."),
  HUDI_SPARK_TOO_NEW(
      "0A000",
      "Spark %s is newer than this jar of hudi-sql, which knows Spark up to %s, and these no longer fit: %s. Use a newer hudi-sql, or an older Spark."),
  HUDI_SPARK_UNSUPPORTED(
      "0A000",
      "This jar of hudi-sql is for Spark %s, and this is Spark %s. Each Spark line has a jar of its own."),
  HUDI_TABLE_BUSY(
      "55006",
      "Cannot run %1$s on %2$s while the write %3$s is pending. Let it end; if its process is dead, CALL rollback_to_instant(table => '%2$s', instant_time => '%3$s')."),
  HUDI_UNDECLARED_INDEX(
      "55000",
      "Cannot write %s: its files were placed by %s, which the table does not declare. Set %s."),
  HUDI_UNSUPPORTED_FEATURE("0A000", "Table %s uses %s, which hudi-sql cannot %s."),
  HUDI_UNSUPPORTED_OPERATION("0A000", "Cannot %s on Hudi table %s: %s."),
  HUDI_VERSION_CLEANED(
      "22023",
      "Version %2$s of %1$s cannot be read, because its files were cleaned. The earliest version left is %3$s."),
  HUDI_VERSION_NOT_FOUND("22023", "Table %s has no %s. %s. DESCRIBE HISTORY lists its versions."),
  HUDI_VIEW_BROKEN(
      "55000",
      "Materialized view %s no longer fits its sources: %s It keeps its rows. Mend the source, or use CREATE OR REPLACE MATERIALIZED VIEW."),
  HUDI_VIEW_READ_ONLY(
      "42809",
      "%s is a materialized view, so %s cannot change it. Change its sources and run REFRESH MATERIALIZED VIEW, or give it another query by CREATE OR REPLACE MATERIALIZED VIEW."),
  HUDI_WRITE_FAILED("58030", "The statement failed and %s is unchanged. Cause: %s"),
  MERGE_CARDINALITY_VIOLATION(
      "23K01",
      "More than one source row would change the same row of %s. Nothing was written. Reduce the source to one row for each target row.");

  private final String sqlState;
  private final String template;

  ErrorClass(String sqlState, String template) {
    this.sqlState = sqlState;
    this.template = template;
  }

  public String sqlState() {
    return sqlState;
  }

  /** The error, with {@code values} put into its message. */
  public HudiSqlException with(Object... values) {
    String text = String.format(Locale.ROOT, template, values);
    return new HudiSqlException(this, "[" + name() + "] " + text + " SQLSTATE: " + sqlState);
  }
}
