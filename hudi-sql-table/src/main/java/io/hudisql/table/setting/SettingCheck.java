package io.hudisql.table.setting;

import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Judges properties and options as they are given, so that none is accepted and ignored. What a
 * table already has is never judged.
 */
public final class SettingCheck {
  public static final SettingCheck PROPERTY = new SettingCheck(Scope.TABLE, Scope.NEW_TABLE);

  /** A write may repeat its table's properties, and the one that creates the table gives them. */
  public static final SettingCheck WRITE_OPTION =
      new SettingCheck(Scope.WRITE, Scope.TABLE, Scope.NEW_TABLE);

  public static final SettingCheck READ_OPTION = new SettingCheck(Scope.READ);

  private static final String RESERVED = "(?s)(hoodie|hudi-sql|delta)\\..*";
  private static final int SLIPS_IN_RESERVED_NAME = 3;
  private static final int LETTERS_PER_SLIP = 9;

  private final Scope main;
  private final Set<Scope> place;

  private SettingCheck(Scope main, Scope... more) {
    this.main = main;
    this.place = EnumSet.of(main, more);
  }

  /** Fails on the first one that would have no effect, or whose value is not of its type. */
  public void check(Map<String, String> given) {
    given.forEach((name, value) -> check(name.trim(), String.valueOf(value).trim()));
  }

  /**
   * For Hudi's own reader or writer, where Hudi's names keep their meaning. Fails on a slip in one
   * of those, and on another format's option that says which rows to read or write.
   */
  public void checkForHudi(Map<String, String> given, String remedy) {
    given.forEach(
        (name, value) -> {
          if (name.startsWith(Setting.HUDI_PREFIX)) {
            checkIsNoSlip(name);
          } else if (choosesRows(name) && !String.valueOf(value).matches("(?i)false|static")) {
            throw refusal(name, "Hudi's own code serves this, and does not know it. " + remedy);
          }
        });
  }

  /** Hudi's writer adds columns, and its overwrite replaces them, without being asked. */
  private boolean choosesRows(String name) {
    Optional<Setting> honoured = Setting.find(name);
    if (!honoured.isPresent()) {
      return main == Scope.READ
          && OtherSettings.covering(name, place)
              .filter(group -> group.isRefused() && group.scopes().equals(place))
              .isPresent();
    }
    return honoured.get().scopes().equals(EnumSet.of(main))
        && !honoured.get().equals(Setting.OVERWRITE_SCHEMA);
  }

  public boolean accepts(String name, String value) {
    try {
      check(Collections.singletonMap(name, value));
      return true;
    } catch (HudiSqlException refused) {
      return false;
    }
  }

  /** Whether the name means something to us or to a table format, and so is not the user's own. */
  public boolean knows(String name) {
    return Setting.find(name).isPresent() || OtherSettings.covering(name, place).isPresent();
  }

  private void check(String name, String value) {
    Optional<Setting> honoured = Setting.find(name);
    if (honoured.isPresent()) {
      checkPlace(name, honoured.get());
      if (!value.isEmpty()) {
        honoured.get().type().read(name, value);
      }
      return;
    }
    Optional<OtherNames> other = OtherSettings.covering(name, place);
    if (other.isPresent() && other.get().refuses(value)) {
      throw refusal(name, "hudi-sql does not act on it. " + other.get().text());
    }
    if (name.toLowerCase(Locale.ROOT).matches(RESERVED)) {
      checkReserved(name, value, other.isPresent());
    } else if (!other.isPresent()) {
      nearMiss(name, value)
          .ifPresent(
              meant -> {
                throw misspelt(name, meant);
              });
    }
  }

  private void checkPlace(String name, Setting setting) {
    if (main == Scope.READ && setting.equals(Setting.READ_OPTIMIZED)) {
      throw refusal(name, "it belongs to a table's name. Use " + Setting.QUERY_TYPE);
    }
    // Programs hand one map of Hudi's options to their reads and their writes.
    boolean forWriters = main == Scope.READ && setting.key().startsWith(Setting.HUDI_PREFIX);
    if (forWriters || !Collections.disjoint(setting.scopes(), place)) {
      return;
    }
    throw refusal(
        name,
        setting.equals(Setting.WRITE_OPERATION)
            ? "it holds for one write or session. Use " + Setting.INSERT_OPERATION
            : setting.scopes().stream()
                .map(Scope::words)
                .collect(Collectors.joining(" or ", "it can only be ", "")));
  }

  private void checkReserved(String name, String value, boolean listed) {
    if (!listed && HudiNames.ALL.contains(name)) {
      throw refusal(name, "hudi-sql does not act on it there. Leave it out");
    }
    if (!listed) {
      Optional<String> near = Spelling.nearest(name, reservedNames(), SLIPS_IN_RESERVED_NAME);
      throw (near.isPresent() ? near : nearMiss(name, value))
          .map(meant -> misspelt(name, meant))
          .orElseGet(
              () -> refusal(name, "hudi-sql has no such setting. docs/settings.md lists them"));
    }
    // A group that takes any name would also take a slip in one of ours.
    checkIsNoSlip(name);
  }

  private void checkIsNoSlip(String name) {
    if (Setting.find(name).isPresent() || HudiNames.ALL.contains(name)) {
      return;
    }
    Spelling.nearest(name, honouredNames(), 2)
        .ifPresent(
            meant -> {
              throw misspelt(name, meant);
            });
  }

  private static Stream<String> honouredNames() {
    return Setting.all().stream().flatMap(setting -> setting.names().stream());
  }

  private static Stream<String> reservedNames() {
    Stream<String> listed =
        OtherSettings.ALL.stream()
            .flatMap(group -> group.names().stream())
            .filter(name -> !name.contains("*"));
    return Stream.concat(Stream.concat(honouredNames(), listed), HudiNames.ALL.stream());
  }

  /** One of our names with a slip or two, other separators, or another prefix or none. */
  private Optional<String> nearMiss(String name, String value) {
    String bare = withoutPrefix(name);
    // Catalogs and users have a table_type of their own.
    if (bare.equals("tabletype")
        && !Spelling.bare(value).matches("cow|mor|copyonwrite|mergeonread")) {
      return Optional.empty();
    }
    int slips = Math.min(2, bare.length() / LETTERS_PER_SLIP);
    return Setting.all().stream()
        .filter(setting -> !Collections.disjoint(setting.scopes(), place))
        .filter(
            setting ->
                Spelling.nearest(
                        bare, setting.names().stream().map(SettingCheck::withoutPrefix), slips)
                    .isPresent())
        .map(Setting::shownName)
        .findFirst();
  }

  private static String withoutPrefix(String name) {
    return Spelling.bare(name).replaceFirst("^(spark)?(hoodie|hoodi|hudisql|hudi|delta)", "");
  }

  private HudiSqlException misspelt(String name, String meant) {
    return refusal(name, "there is no setting of that name. The nearest is " + meant);
  }

  /** The value stays out of the message, since it may be a credential. */
  public HudiSqlException refusal(String name, String reason) {
    return ErrorClass.HUDI_SETTING_REFUSED.with(
        (main.isOfTable() ? "The property " : "The option ") + name, reason);
  }
}
