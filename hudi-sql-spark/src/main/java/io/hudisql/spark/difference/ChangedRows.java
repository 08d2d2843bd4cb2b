package io.hudisql.spark.difference;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.shiftright;
import static org.apache.spark.sql.functions.when;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.read.SliceReader;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.util.collection.FlatteningIterator;
import org.apache.hudi.common.util.collection.MappingIterator;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * The rows that commits have taken from file groups and given to them. Many commits share one plan,
 * each under a number, since Spark plans a union of many in more than linear time.
 */
final class ChangedRows {
  static final String NUMBER = "number";
  static final String IS_NEW = "is_new";
  static final String KEY = "key";
  static final String SCOPE = "scope";
  static final String ADDRESS = "address";
  static final String VALUES = "values";

  /** Twice the number, and one more for a new row. */
  private static final String TAG = "tag";

  private static final int META_COLUMNS = 3;

  private final SparkSession session;
  private final Target target;
  private final List<AttributeReference> read = new ArrayList<>();
  private final Comparisons compared = new Comparisons();

  /** Base files that came or went whole. A scan reads less of those, if a query needs less. */
  private final List<Slice> whole = new ArrayList<>();

  private final IdentityHashMap<Slice, Integer> tags = new IdentityHashMap<>();
  private Snapshot last;
  private boolean mayLose;

  ChangedRows(SparkSession session, Target table) {
    this.session = session;
    target = table.newInstance();
    last = HudiTable.from(target.table()).snapshot();
    Stream.concat(
            Stream.of(
                target.named(HoodieRecord.COMMIT_SEQNO_METADATA_FIELD),
                target.recordKey(),
                target.partitionPath()),
            target.columns().stream())
        // An earlier version may have had NULL in a column that is NOT NULL now.
        .forEach(column -> read.add(((AttributeReference) column).withNullability(true)));
  }

  /**
   * @param commits the times of those between the two versions, the later included
   */
  void add(
      int number,
      Optional<Snapshot> before,
      Snapshot after,
      Set<HoodieFileGroupId> groups,
      Collection<String> commits) {
    last = after;
    SliceReader ofEarlier = readerOf(before.orElse(after));
    SliceReader ofLater = readerOf(after);
    Comparisons.Method method = new Unshared(number, commits);
    for (GroupPair pair : GroupPair.of(before, after, groups)) {
      mayLose |= pair.earlier != null;
      Slice first = pair.slices().get(0);
      if (pair.slices().size() == 1 && first.logs().isEmpty()) {
        Slice own = first.withLogs(first.logs());
        whole.add(own);
        tags.put(own, tag(number, pair.later != null));
      } else {
        compared.add(pair, ofEarlier, ofLater, method);
      }
    }
  }

  /** False if all the rows are new. */
  boolean mayLose() {
    return mayLose;
  }

  private static int tag(int number, boolean isNew) {
    return 2 * number + (isNew ? 1 : 0);
  }

  private SliceReader readerOf(Snapshot version) {
    return new SliceReader(
        inTargetsColumns(version),
        target.schema(),
        Plans.empty(read).schema(),
        Collections.emptyList());
  }

  private Snapshot inTargetsColumns(Snapshot version) {
    return version.redefined(TableDefinition.from(target.schema().definition()));
  }

  /** In the columns that the constants name. */
  Dataset<Row> rows() {
    List<AttributeReference> tagged = new ArrayList<>(read);
    tagged.add((AttributeReference) target.slice());
    LogicalPlan plan =
        target
            .table()
            .pinned(
                inTargetsColumns(last), ScanScope.of(whole, slice -> tags.getOrDefault(slice, -1)))
            .reading(tagged);
    if (!compared.isEmpty()) {
      LogicalPlan differing =
          Constructors.LINE.ofRows(
              session,
              Exprs.attributes(plan.schema()),
              compared.rows(session, last),
              compared.bytes());
      plan = QueryPlans.union(Arrays.asList(plan, differing));
    }
    return QueryPlans.dataset(
            session,
            Plans.project(
                Arrays.asList(
                    Exprs.alias(target.slice(), TAG),
                    Exprs.alias(addressIn(target), ADDRESS),
                    Exprs.alias(target.recordKey(), KEY),
                    Exprs.alias(target.keyScope(), SCOPE),
                    Exprs.alias(Exprs.struct(read.subList(META_COLUMNS, read.size())), VALUES)),
                plan))
        .select(
            shiftright(col(TAG), 1).as(NUMBER),
            col(TAG).mod(2).equalTo(1).as(IS_NEW),
            col(ADDRESS),
            col(KEY),
            col(SCOPE),
            col(VALUES));
  }

  /** Tells a version's rows apart, even those of one key. */
  static Expression addressIn(Target table) {
    return Exprs.concat(
        Arrays.asList(
            table.named(HoodieRecord.COMMIT_SEQNO_METADATA_FIELD),
            Exprs.text(":"),
            table.recordKey()));
  }

  /** True, in each group, for as many old rows as there are new ones, and the other way round. */
  static Column hasPartner(Column... group) {
    WindowSpec rows = Window.partitionBy(group).orderBy(IS_NEW, ADDRESS);
    WindowSpec all = rows.rowsBetween(Window.unboundedPreceding(), Window.unboundedFollowing());
    Column taken = count(when(not(col(IS_NEW)), 1)).over(all);
    Column given = count(when(col(IS_NEW), 1)).over(all);
    Column place = row_number().over(rows);
    return when(col(IS_NEW), place.minus(taken).leq(taken)).otherwise(place.leq(given));
  }

  private static final class Unshared implements Comparisons.Method {
    private static final long serialVersionUID = 1L;

    private final int number;
    private final Set<UTF8String> written;

    Unshared(int number, Collection<String> commits) {
      this.number = number;
      written = commits.stream().map(UTF8String::fromString).collect(Collectors.toSet());
    }

    @Override
    public Iterator<InternalRow> rows(SliceRows earlier, SliceRows later) throws IOException {
      if (!earlier.exists() || !later.exists()) {
        return tagged(earlier.whole(), later.whole());
      }
      UnsharedRows rows = UnsharedRows.of(earlier, later, written);
      return tagged(earlier.at(rows.lost), later.at(rows.gained));
    }

    private Iterator<InternalRow> tagged(Iterator<InternalRow> lost, Iterator<InternalRow> gained) {
      return new FlatteningIterator<>(
          Arrays.asList(tagged(lost, false), tagged(gained, true)).iterator());
    }

    private Iterator<InternalRow> tagged(Iterator<InternalRow> rows, boolean isNew) {
      InternalRow tag = new GenericInternalRow(new Object[] {tag(number, isNew)});
      return new MappingIterator<>(rows, row -> new JoinedRow(row, tag));
    }
  }
}
