package io.hudisql.spark.history;

import io.hudisql.core.history.Generations;
import io.hudisql.core.history.Versions;
import io.hudisql.spark.compat.Constants;
import io.hudisql.spark.scan.TimeTravel;
import io.hudisql.table.error.ErrorClass;
import java.util.List;
import java.util.Optional;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;

/** The versions from a start to an end, both included. Each is a version or a time. */
public final class VersionRange {
  static final String BEGINNING = "(?i)earliest|0+";

  private final Versions versions;
  private Optional<HoodieInstant> beforeStart = Optional.empty();
  private Optional<HoodieInstant> end;
  private boolean startsAtVersion;

  /** All of them. */
  public VersionRange(Versions versions) {
    this.versions = versions;
    this.end = versions.newestFirst().findFirst();
  }

  /** As in Delta, digits are a version and anything else is a time. */
  void from(Expression start) {
    Optional<String> version = versionIn(start);
    if (version.isPresent()) {
      fromVersion(version.get());
    } else {
      fromTime(start);
    }
  }

  void to(Expression last) {
    Optional<String> version = versionIn(last);
    if (version.isPresent()) {
      toVersion(version.get());
    } else {
      toTime(last);
    }
  }

  /** Fewer digits than an instant's can be one of Hudi's spellings of a time. */
  private static Optional<String> versionIn(Expression bound) {
    return bound.dataType() instanceof StringType || bound.dataType() instanceof IntegralType
        ? Optional.of(Constants.text(bound, TableChanges.NAME).trim())
            .filter(text -> text.matches("-?\\d+|" + BEGINNING))
            .filter(text -> text.length() == 17 || !TimeTravel.isInDigits(bound))
        : Optional.empty();
  }

  public void fromVersion(String name) {
    if (name.matches(BEGINNING)) {
      return;
    }
    // Programs written for Delta go on from the last version that they have read, plus one.
    String previous = name.matches("\\d{1,18}") ? Long.toString(Long.parseLong(name) - 1) : name;
    new Generations(versions).checkChangesReach(previous);
    Optional<HoodieInstant> read = versions.find(previous);
    startsAtVersion = !read.isPresent() || versions.find(name).isPresent();
    beforeStart = startsAtVersion ? versions.before(versions.named(name)) : read;
  }

  public void afterVersion(String name) {
    if (!name.matches(BEGINNING)) {
      new Generations(versions).checkChangesReach(name);
      beforeStart = Optional.of(versions.named(name));
    }
  }

  public void beforeVersion(String name) {
    toVersion(name);
    end = versions.before(versions.named(name));
    startsAtVersion = false;
  }

  public void fromTime(Expression time) {
    String instant = TimeTravel.instantOf(versions, time);
    if (versions.find(instant).isPresent()) {
      fromVersion(instant);
      return;
    }
    beforeStart =
        versions
            .newestFirst()
            .filter(version -> versions.completionOf(version).compareTo(instant) < 0)
            .findFirst();
    if (!beforeStart.isPresent()) {
      new Generations(versions).checkChangesReach("0");
    }
  }

  public void toVersion(String name) {
    new Generations(versions).checkChangesReach(name);
    end = Optional.of(versions.named(name));
  }

  public void toTime(Expression time) {
    String instant = TimeTravel.instantOf(versions, time);
    new Generations(versions).checkChangesReach(instant);
    end = versions.lastBy(instant);
  }

  Versions versions() {
    return versions;
  }

  /** The version that the first one changed; nothing if that is the table's first. */
  Optional<HoodieInstant> beforeStart() {
    return beforeStart;
  }

  /** The versions in the range, oldest first. Two times may have none between them. */
  List<HoodieInstant> list() {
    List<HoodieInstant> onward = beforeStart.map(versions::after).orElseGet(versions::all);
    int size = end.map(onward::indexOf).orElse(-1) + 1;
    if (size == 0 && (startsAtVersion || !end.equals(beforeStart))) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(TableChanges.NAME, "its start is after its end");
    }
    return onward.subList(0, size);
  }
}
