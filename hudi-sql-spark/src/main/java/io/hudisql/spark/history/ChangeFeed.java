package io.hudisql.spark.history;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.history.Generations;
import io.hudisql.core.history.Versions;
import io.hudisql.core.setting.Setting;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Slice;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.compat.Exprs;
import io.hudisql.spark.compat.Plans;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.ScanScope;
import io.hudisql.spark.scan.TimeTravel;
import io.hudisql.spark.statement.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieInstantTimeGenerator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.unsafe.types.UTF8String;

/** What the commits after one version, up to and including another, changed. */
final class ChangeFeed {
  private final HudiTable table;
  private final Versions versions;
  private final Optional<HoodieInstant> start;
  private final Optional<HoodieInstant> end;
  private final boolean fromEarliest;

  ChangeFeed(HudiTable table, Optional<Expression> from, Optional<Expression> to) {
    this.table = table;
    versions = new Versions(table.snapshot());
    fromEarliest = !from.isPresent();
    Optional<String> first = from.map(time -> TimeTravel.instantOf(versions, time));
    Optional<String> last = to.map(time -> TimeTravel.instantOf(versions, time));
    first.ifPresent(new Generations(versions)::checkChangesReach);
    last.ifPresent(new Generations(versions)::checkChangesReach);
    start = first.flatMap(versions::lastBy);
    end = last.isPresent() ? versions.lastBy(last.get()) : versions.newestFirst().findFirst();
    if (start.isPresent()
        && !start.equals(end)
        && !(end.isPresent() && versions.after(start.get()).contains(end.get()))) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          "hudi_table_changes", "its start is after its end");
    }
  }

  /** The rows that those commits wrote, as they are at the end, with the meta columns first. */
  LogicalPlan latestState() {
    if (!table.snapshot().definition().hasMetaFields()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "read changes", table.name(), "its rows have no commit time, as meta fields are off");
    }
    Snapshot snapshot = end.map(versions::at).orElse(table.snapshot());
    Target target = new Target(HudiTables.relation(table.asOf(snapshot)));
    List<Attribute> columns = new ArrayList<>();
    HoodieRecord.HOODIE_META_COLUMNS.forEach(name -> columns.add(target.named(name)));
    columns.addAll(target.columns());
    if (!end.isPresent()) {
      return Plans.empty(columns);
    }
    if (!start.isPresent()) {
      return Plans.project(columns, target.scan(snapshot, ScanScope.unrecorded()));
    }
    Set<UTF8String> times = new HashSet<>();
    Set<String> partitions = new HashSet<>();
    Set<String> fileIds = new HashSet<>();
    for (HoodieInstant commit : versions.after(start.get())) {
      if (snapshot.commits().containsInstant(commit.requestedTime())) {
        times.add(UTF8String.fromString(commit.requestedTime()));
        for (HoodieWriteStat file : Commits.read(snapshot.metaClient(), commit).getWriteStats()) {
          partitions.add(file.getPartitionPath());
          fileIds.add(file.getFileId());
        }
      }
    }
    List<Slice> written =
        snapshot.slices(partitions).stream()
            .filter(slice -> fileIds.contains(slice.fileId()))
            .collect(Collectors.toList());
    return Plans.project(
        columns,
        Plans.filter(
            Exprs.in(target.named(HoodieRecord.COMMIT_TIME_METADATA_FIELD), times),
            target.scan(snapshot, ScanScope.of(written, slice -> 0))));
  }

  /** Each change with the row before and after it, from Hudi's reader with the options it needs. */
  LogicalPlan changeData(Function<Map<String, String>, LogicalPlan> reader) {
    Snapshot latest = table.snapshot();
    if (!latest.definition().config().isCDCEnabled()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "read 'cdc' changes",
          table.name(),
          "it was not created with hoodie.table.cdc.enabled=true. Use table_changes");
    }
    Map<String, String> options = new HashMap<>();
    options.put(Setting.QUERY_TYPE.key(), "incremental");
    options.put(Setting.INCREMENTAL_FORMAT.key(), "cdc");
    // Versions are in order of completion, but Hudi's range is one of requested times.
    Optional<HoodieInstant> from = readableStart();
    NavigableSet<String> wanted = new TreeSet<>();
    if (end.isPresent()) {
      from.map(versions::after)
          .orElseGet(() -> latest.commits().getInstants())
          .forEach(commit -> wanted.add(commit.requestedTime()));
      versions.after(end.get()).forEach(commit -> wanted.remove(commit.requestedTime()));
    }
    String begin = timeOf(from);
    if (!wanted.isEmpty() && wanted.first().compareTo(begin) < 0) {
      begin = HoodieInstantTimeGenerator.instantTimeMinusMillis(wanted.first(), 1);
    }
    options.put(Setting.BEGIN_INSTANT.key(), begin);
    options.put(Setting.END_INSTANT.key(), wanted.isEmpty() ? begin : wanted.last());
    LogicalPlan changes = reader.apply(options);
    Attribute time =
        Plans.output(changes).stream()
            .filter(column -> column.name().equals("ts_ms"))
            .findAny()
            .get();
    return Plans.filter(
        Exprs.in(time, wanted.stream().map(UTF8String::fromString).collect(Collectors.toSet())),
        changes);
  }

  /** Hudi's reader needs the files from before each change, and its commit not yet archived. */
  private Optional<HoodieInstant> readableStart() {
    Optional<HoodieInstant> earliest = versions.earliest();
    Optional<HoodieInstant> oldestStart =
        earliest.filter(first -> versions.before(first).isPresent());
    Optional<HoodieInstant> lastArchived =
        versions.newestFirst().skip(table.snapshot().commits().countInstants()).findFirst();
    if (timeOf(lastArchived).compareTo(timeOf(oldestStart)) > 0) {
      oldestStart = lastArchived;
    }
    if (!fromEarliest && timeOf(start).compareTo(timeOf(oldestStart)) < 0) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          "hudi_table_changes",
          "changes of "
              + table.name()
              + " were cleaned or archived. The earliest start is "
              + timeOf(oldestStart));
    }
    return fromEarliest ? oldestStart : start;
  }

  private static String timeOf(Optional<HoodieInstant> version) {
    return version.map(HoodieInstant::requestedTime).orElse("000");
  }
}
