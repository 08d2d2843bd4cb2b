package io.hudisql.table.setting;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A group of names that are not in the registry, and what becomes of them. In a name, {@code *}
 * stands for any text; under {@code hoodie.}, only for what Hudi declares, and {@code **} for any.
 */
public final class OtherNames {
  private final List<String> names;
  private final Set<Scope> scopes;
  private final boolean refused;
  private final @Nullable String harmlessValue;
  private final String text;

  private OtherNames(
      List<String> names,
      Set<Scope> scopes,
      boolean refused,
      @Nullable String harmlessValue,
      String text) {
    this.names = names;
    this.scopes = scopes;
    this.refused = refused;
    this.harmlessValue = harmlessValue;
    this.text = text;
  }

  static OtherNames accepted(String reason, String... names) {
    return new OtherNames(Arrays.asList(names), EnumSet.allOf(Scope.class), false, null, reason);
  }

  static OtherNames refused(String remedy, String... names) {
    return new OtherNames(Arrays.asList(names), EnumSet.allOf(Scope.class), true, null, remedy);
  }

  /** Accepts the one value that asks for what we do anyway. */
  OtherNames unless(String value) {
    return new OtherNames(names, scopes, refused, value, text);
  }

  /** For names that elsewhere could be the user's own. */
  OtherNames onlyIn(Scope first, Scope... more) {
    return new OtherNames(names, EnumSet.of(first, more), refused, harmlessValue, text);
  }

  public List<String> names() {
    return Collections.unmodifiableList(names);
  }

  public Set<Scope> scopes() {
    return Collections.unmodifiableSet(scopes);
  }

  public boolean isRefused() {
    return refused;
  }

  public Optional<String> harmlessValue() {
    return Optional.ofNullable(harmlessValue);
  }

  /** Why they are accepted, or what to do instead. */
  public String text() {
    return text;
  }

  boolean covers(String name, Set<Scope> place) {
    return !Collections.disjoint(scopes, place)
        && names.stream().anyMatch(pattern -> matches(pattern, name));
  }

  boolean refuses(String value) {
    return refused && !value.equalsIgnoreCase(harmlessValue);
  }

  private boolean matches(String pattern, String name) {
    if (!pattern.contains("*")) {
      // Another spelling of a refused name gets its remedy. One of an accepted name is a mistake.
      return refused
          ? Spelling.bare(pattern).equals(Spelling.bare(name))
          : pattern.equalsIgnoreCase(name);
    }
    String regex =
        Arrays.stream(pattern.split("\\*+", -1))
            .map(Pattern::quote)
            .collect(Collectors.joining(".*", "(?is)", ""));
    return name.matches(regex)
        && (!pattern.startsWith(Setting.HUDI_PREFIX)
            || pattern.contains("**")
            || HudiNames.ALL.contains(name));
  }
}
