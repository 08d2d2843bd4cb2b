package io.hudisql.spark.catalog;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.setting.Setting;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.TableProperties;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.compat.SparkErrors;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.Relations;
import io.hudisql.spark.session.Sessions;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.NoSuchDatabaseException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** From an entry of the session catalog to the table behind it. */
public final class HudiTables {
  static final String READ_OPTIMIZED = Setting.READ_OPTIMIZED.key();

  private HudiTables() {}

  public static boolean isHudi(CatalogTable entry) {
    return isHudi(Scala.optional(entry.provider()).orElse("")) || InputFormats.aloneSayHudi(entry);
  }

  /** An entry that was not written for Spark lacks the option by which an alias is known. */
  static Optional<String> viewOf(CatalogTable entry) {
    if (!InputFormats.aloneSayHudi(entry)) {
      return Optional.empty();
    }
    boolean mergesLogs = InputFormats.mergeLogs(entry);
    return entry.identifier().table().endsWith(mergesLogs ? "_rt" : "_ro")
        ? Optional.of(Boolean.toString(!mergesLogs))
        : Optional.empty();
  }

  public static boolean isHudi(String provider) {
    return provider.equalsIgnoreCase("hudi") || provider.equalsIgnoreCase("org.apache.hudi");
  }

  /** False for a read-optimized alias, which Hudi's reader serves. */
  public static boolean isOursToRead(CatalogTable entry) {
    return isHudi(entry) && !isReadOptimized(entry);
  }

  static boolean isReadOptimized(CatalogTable entry) {
    return "true".equalsIgnoreCase(settingsOf(entry).get(READ_OPTIMIZED));
  }

  /** Whether the name is {@code hudi.`path`}. No table of the catalog has a slash in its name. */
  public static boolean isPath(TableIdentifier name) {
    return Scala.optional(name.database()).filter(HudiTables::isHudi).isPresent()
        && name.table().contains("/");
  }

  public static HudiTable atPath(SparkSession session, String path) {
    return SparkErrors.whileAnalysing(
        () -> new HudiTable(session, handleAt(session, path).latest(), null));
  }

  static TableHandle handleAt(SparkSession session, String path) throws IOException {
    if (!Sessions.conf(session).runSQLonFile()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "use a path as a name", path, "spark.sql.runSQLOnFiles is off");
    }
    return Sessions.handle(session, "hudi.`" + path + "`", new Path(path), Collections.emptyMap());
  }

  /** The entry's Hudi settings. TBLPROPERTIES win over OPTIONS. */
  public static Map<String, String> settingsOf(CatalogTable entry) {
    Map<String, String> settings =
        TableProperties.normalize(Scala.map(entry.storage().properties()));
    settings.putAll(TableProperties.normalize(Scala.map(entry.properties())));
    viewOf(entry).ifPresent(view -> settings.putIfAbsent(HudiTables.READ_OPTIMIZED, view));
    return settings;
  }

  public static String displayName(TableIdentifier name) {
    return name.database().get() + "." + name.table();
  }

  public static CatalogTable entry(SparkSession session, TableIdentifier name) {
    try {
      return session.sessionState().catalog().getTableMetadata(name);
    } catch (NoSuchTableException | NoSuchDatabaseException missing) {
      throw SparkErrors.unchecked(missing);
    }
  }

  public static TableHandle handle(SparkSession session, CatalogTable entry) throws IOException {
    return Sessions.handle(
        session, displayName(entry.identifier()), new Path(entry.location()), settingsOf(entry));
  }

  public static HudiTable load(SparkSession session, CatalogTable entry) {
    return SparkErrors.whileAnalysing(
        () -> new HudiTable(session, handle(session, entry).latest(), entry));
  }

  /** The relation that the table's name resolves to. */
  public static LogicalPlan relation(SparkSession session, CatalogTable entry) {
    return Relations.named(session, load(session, entry), entry);
  }

  public static LogicalPlan relation(HudiTable table) {
    return Relations.of(table);
  }
}
