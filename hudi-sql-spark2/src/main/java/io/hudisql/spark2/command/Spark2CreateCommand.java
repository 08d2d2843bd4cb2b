package io.hudisql.spark2.command;

import io.hudisql.planner.analysis.TableRequest;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.statement.InsertedRows;
import io.hudisql.planner.statement.Inserts;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark2.read.HudiRelation;
import io.hudisql.spark2.read.HudiRelations;
import io.hudisql.spark2.table.Hudi0Features;
import io.hudisql.spark2.table.Hudi0Snapshot;
import io.hudisql.spark2.table.Hudi0Table;
import io.hudisql.table.commit.ClaimedFolder;
import io.hudisql.table.definition.Feature;
import io.hudisql.table.definition.NewTable;
import io.hudisql.table.definition.Retention;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.protocol.Entry;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** CREATE TABLE, with a query or without. The catalog learns of a table last, when it is whole. */
public final class Spark2CreateCommand extends Spark2CommandNode {
  private final TableRequest request;
  private final boolean ifNotExists;

  public Spark2CreateCommand(TableRequest request, boolean ifNotExists) {
    super(request.displayName(), new StructType());
    this.request = request;
    this.ifNotExists = ifNotExists;
  }

  @Override
  protected List<Row> execute(SparkSession session) throws IOException {
    SessionCatalog catalog = session.sessionState().catalog();
    String database = catalog.getDatabaseMetadata(request.name().database().get()).name();
    Hudi0Table handle =
        new Hudi0Table(
            Sessions.address(
                session, request.displayName(), request.location(), request.credentials()));
    if (request.isByPath() ? handle.exists() : catalog.tableExists(request.name())) {
      if (ifNotExists) {
        return Collections.emptyList();
      }
      throw SparkErrors.unchecked(
          new TableAlreadyExistsException(database, request.name().table()));
    }
    request.query().ifPresent(query -> Plans.prepare(session, query).assertAnalyzed());
    refuseFeatures(request.settings());
    Optional<ClaimedFolder> claimed = ClaimedFolder.claim(handle, Entry::new);
    if (!claimed.isPresent()) {
      if (request.isByPath() || catalog.tableExists(request.name())) {
        // Another statement has created it meanwhile.
        return execute(session);
      }
      register(handle);
      addEntry(session, handle);
      return Collections.emptyList();
    }
    try (ClaimedFolder folder = claimed.get()) {
      NewTable table = request.newTable();
      refuseFeatures(table.properties());
      HoodieTableMetaClient created =
          HoodieTableMetaClient.initTableAndGetMetaClient(
              handle.conf(),
              handle.location(),
              table.hudiProperties(database, request.name().table()));
      StoredSettings.write(created, table.settingsBeside(created.getTableConfig().getProps()));
      Hudi0Snapshot empty = handle.latest();
      Hudi0Features.checkWritable(empty.definition());
      request.query().ifPresent(query -> fill(session, empty, query));
      addEntry(session, handle);
      folder.keep();
    }
    return Collections.emptyList();
  }

  private static void fill(SparkSession session, Hudi0Snapshot empty, LogicalPlan query) {
    Target target = new Target(HudiRelations.of(new HudiRelation(session, empty, null)));
    LogicalPlan rows =
        new InsertedRows(session, target)
            .align(query, Collections.emptyList(), false, Collections.emptyMap());
    new Spark2StatementRun(session, Inserts.append("CREATE TABLE AS SELECT", target, rows))
        .commit();
  }

  private static void refuseFeatures(Map<String, String> settings) {
    Set<String> features = Feature.neededBy(settings);
    if (!features.isEmpty()) {
      throw ErrorClass.HUDI_NEEDS_NEWER_SPARK.with(
          "A table with " + String.join(" and ", features), "Nothing was changed");
    }
  }

  private void register(Hudi0Table handle) throws IOException {
    if (request.query().isPresent()
        || request.description().tableType().equals(CatalogTableType.MANAGED())) {
      throw ErrorClass.HUDI_LOCATION_IN_USE.with(
          request.displayName(),
          handle.location(),
          "it holds a Hudi table, which CREATE TABLE cannot replace on Spark 2.4. To register it, give its LOCATION and no query");
    }
    Hudi0Snapshot snapshot = handle.latest();
    request.checkAgreesWith(snapshot.definition());
    request.checkColumns(new TableSchema(snapshot.definition(), Collections.emptyList()));
    Settings.of(request.settings(), Collections.emptyMap()).validate();
    Map<String, String> news = StoredSettings.newsAmong(snapshot.metaClient(), request.settings());
    if (!news.isEmpty()) {
      // The lock that it declares may be the table's first.
      handle
          .withOptions(request.settings())
          .latest()
          .lock()
          .holding(
              () -> StoredSettings.update(handle.open(), stored -> Retention.putAll(stored, news)));
    }
  }

  /** Spark wants an entry's partition columns last. */
  private void addEntry(SparkSession session, Hudi0Table handle) {
    if (request.isByPath()) {
      return;
    }
    TableSchema table = new TableSchema(handle.latest().definition(), Collections.emptyList());
    List<String> partitions =
        table.partitionFields().stream()
            .filter(field -> !field.isNested())
            .map(FieldPath::name)
            .collect(Collectors.toList());
    StructField[] columns = table.columns().fields().clone();
    Arrays.sort(columns, Comparator.comparingInt(column -> partitions.indexOf(column.name())));
    CatalogTable description = request.description();
    CatalogTable entry =
        CatalogTables.with(
            description,
            description.tableType(),
            CatalogTables.storage(
                new Path(handle.location()).toUri(), Scala.map(description.storage().properties())),
            new StructType(columns),
            partitions,
            Scala.map(description.properties()));
    session.sessionState().catalog().createTable(entry, false, false);
  }
}
