package io.hudisql.planner.catalog;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.session.Sessions;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.snapshot.TableAddress;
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

/** What an entry of the session catalog says about a Hudi table. */
public final class HudiEntries {
  public static final String READ_OPTIMIZED = Setting.READ_OPTIMIZED.key();

  private HudiEntries() {}

  public static boolean isHudi(CatalogTable entry) {
    return isHudi(Scala.optional(entry.provider()).orElse("")) || InputFormats.aloneSayHudi(entry);
  }

  /** An entry that was not written for Spark lacks the option by which an alias is known. */
  public static Optional<String> viewOf(CatalogTable entry) {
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

  public static boolean isReadOptimized(CatalogTable entry) {
    return "true".equalsIgnoreCase(settingsOf(entry).get(READ_OPTIMIZED));
  }

  /** Whether the name is {@code hudi.`path`}. No table of the catalog has a slash in its name. */
  public static boolean isPath(TableIdentifier name) {
    return Scala.optional(name.database()).filter(HudiEntries::isHudi).isPresent()
        && name.table().contains("/");
  }

  public static TableAddress addressAt(SparkSession session, String path) throws IOException {
    if (!Sessions.conf(session).runSQLonFile()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "use a path as a name", path, "spark.sql.runSQLOnFiles is off");
    }
    return Sessions.address(session, "hudi.`" + path + "`", new Path(path), Collections.emptyMap());
  }

  /** The entry's Hudi settings. TBLPROPERTIES win over OPTIONS. */
  public static Map<String, String> settingsOf(CatalogTable entry) {
    Map<String, String> settings =
        TableProperties.normalize(Scala.map(entry.storage().properties()));
    settings.putAll(TableProperties.normalize(Scala.map(entry.properties())));
    viewOf(entry).ifPresent(view -> settings.putIfAbsent(READ_OPTIMIZED, view));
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

  public static TableAddress address(SparkSession session, CatalogTable entry) throws IOException {
    return Sessions.address(
        session, displayName(entry.identifier()), new Path(entry.location()), settingsOf(entry));
  }
}
