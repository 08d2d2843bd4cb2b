package io.hudisql.spark.foreign;

import io.hudisql.spark.testing.SqlEngine;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableType;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A stock Hudi job's settings for one table. Each {@code with} method changes it and returns it.
 */
final class Job {
  private static final String WRITE = "hoodie.datasource.write.";

  private final String name;
  private final Release release;
  private final TableType type;
  private final Map<String, String> options = new TreeMap<>();
  private final Map<String, String> declared = new TreeMap<>();
  private String key = "n";

  Job(Release release, TableType type, String name) {
    this.name = name;
    this.release = release;
    this.type = type;
    with("hoodie.table.name", "t");
    writing("table.type", type == TableType.COW ? "COPY_ON_WRITE" : "MERGE_ON_READ");
    writing("recordkey.field", "id");
    writing("partitionpath.field", "part");
    writing("precombine.field", "ts");
    with("hoodie.compact.inline", "false");
  }

  Job with(String option, String value) {
    options.put(option, value);
    return this;
  }

  Job writing(String option, String value) {
    return with(WRITE + option, value);
  }

  /** A setting that Hudi does not record, so that it must be declared to us too. */
  Job declaring(String option, String value) {
    declared.put(option, value);
    return with(option, value);
  }

  Job withGenerator(String prefix) {
    return writing("keygenerator.class", "org.apache.hudi.keygen." + prefix + "KeyGenerator");
  }

  /** Sets the expression of the row's number, {@code n}, that its {@code id} is. */
  Job withKey(String expression) {
    key = expression;
    return this;
  }

  Job withoutKey() {
    options.remove(WRITE + "recordkey.field");
    options.remove(WRITE + "precombine.field");
    return this;
  }

  Job withoutMetadataTable() {
    return with("hoodie.metadata.enable", "false");
  }

  /** Fills the table through Hudi's row writer, rather than its Avro writer. */
  Job withRowWriter() {
    return writing("operation", "bulk_insert");
  }

  boolean isKeyed() {
    return options.containsKey(WRITE + "recordkey.field");
  }

  Optional<String> option(String option) {
    return Optional.ofNullable(options.get(option));
  }

  String key() {
    return key;
  }

  Release release() {
    return release;
  }

  TableType type() {
    return type;
  }

  StockHudi stock() {
    return release.stock();
  }

  void fill(Path location, String query) {
    stock().save(query, location, options);
  }

  void upsert(Path location, String query) {
    write(location, "upsert", query);
  }

  void write(Path location, String operation, String query) {
    Map<String, String> all = new TreeMap<>(options);
    all.put(WRITE + "operation", operation);
    stock().save(query, location, all);
  }

  /** The settings that Hudi does not record, as entries that follow another in TBLPROPERTIES. */
  String declarations() {
    return declared.entrySet().stream()
        .map(option -> ", '%s'='%s'".formatted(option.getKey(), option.getValue()))
        .collect(Collectors.joining());
  }

  /** Registers the job's table as {@code t}. */
  void register(SqlEngine engine, Path location) {
    engine.sql(
        "CREATE TABLE t USING hudi LOCATION '%s' TBLPROPERTIES (%s%s)"
            .formatted(location, type.property(), declarations()));
  }

  @Override
  public String toString() {
    return release.number + " " + type + " " + name;
  }
}
