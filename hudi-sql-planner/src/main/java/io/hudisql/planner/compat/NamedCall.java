package io.hudisql.planner.compat;

import com.thoughtworks.paranamer.BytecodeReadingParanamer;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A constructor or method, with the source of each parameter: an argument, or Scala's default. */
public final class NamedCall {
  private final Executable target;
  private final @Nullable Object module;
  private final List<String> names;
  private final int[] argumentOf;
  private final @Nullable Method[] defaults;

  private NamedCall(Executable target, @Nullable Object module, List<String> arguments) {
    this.target = target;
    this.module = module;
    names = parameterNames(target);
    argumentOf = new int[target.getParameterCount()];
    defaults = new Method[argumentOf.length];
    Arrays.fill(argumentOf, -1);
    for (int i = 0; i < names.size(); i++) {
      for (int argument = 0; argument < arguments.size(); argument++) {
        if (names.get(i).matches(arguments.get(argument).replace("?", ""))) {
          argumentOf[i] = argument;
        }
      }
      defaults[i] = argumentOf[i] < 0 ? defaultOf(i) : null;
    }
  }

  /** The overload that takes the most of these arguments, as {@link SparkCall} spells them. */
  public static Optional<NamedCall> find(String member, String spelled) {
    String[] parts = member.split("#", -1);
    Class<?> owner = load(parts[0]).orElse(null);
    if (owner == null) {
      return Optional.empty();
    }
    boolean constructs = parts.length == 1;
    Object module =
        constructs || parts[0].endsWith("$")
            ? Scala.object(constructs ? parts[0] + "$" : parts[0]).orElse(null)
            : null;
    Stream<Executable> overloads =
        constructs
            ? Arrays.stream(owner.getConstructors())
            : Stream.<Executable>concat(
                    Arrays.stream(owner.getDeclaredMethods()), Arrays.stream(owner.getMethods()))
                .filter(method -> method.getName().matches(parts[1]));
    List<String> arguments =
        spelled.isEmpty() ? new ArrayList<>() : Arrays.asList(spelled.split(" "));
    Optional<NamedCall> best =
        overloads
            .map(overload -> new NamedCall(overload, module, arguments))
            .filter(call -> call.fits(arguments))
            .min(
                Comparator.<NamedCall>comparingLong(call -> -call.given().count())
                    .thenComparingInt(call -> call.argumentOf.length));
    best.ifPresent(call -> call.target.setAccessible(true));
    return best;
  }

  static Optional<Class<?>> load(String name) {
    try {
      return Optional.of(
          Class.forName(name, false, org.apache.spark.sql.Row.class.getClassLoader()));
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    }
  }

  /** Java's compiler and Scala 2.11's leave them only among the local variables. */
  private static List<String> parameterNames(Executable target) {
    Parameter[] parameters = target.getParameters();
    return Arrays.asList(
        parameters.length == 0 || parameters[0].isNamePresent()
            ? Arrays.stream(parameters).map(Parameter::getName).toArray(String[]::new)
            : new BytecodeReadingParanamer().lookupParameterNames(target, false));
  }

  private @Nullable Method defaultOf(int parameter) {
    String name =
        (target instanceof Method ? target.getName() : "$lessinit$greater")
            + "$default$"
            + (parameter + 1);
    return Arrays.stream(
            (module == null ? target.getDeclaringClass() : module.getClass()).getMethods())
        .filter(method -> method.getName().equals(name))
        .filter(
            method ->
                target.getParameterTypes()[parameter].isAssignableFrom(method.getReturnType()))
        .findAny()
        .orElse(null);
  }

  private IntStream given() {
    return Arrays.stream(argumentOf).filter(argument -> argument >= 0);
  }

  private boolean fits(List<String> arguments) {
    return IntStream.range(0, argumentOf.length)
            .allMatch(i -> argumentOf[i] >= 0 || defaults[i] != null)
        && IntStream.range(0, arguments.size())
            .allMatch(i -> arguments.get(i).endsWith("?") || given().anyMatch(taken -> taken == i));
  }

  boolean takes(String parameter) {
    return names.contains(parameter);
  }

  public Object invoke(@Nullable Object receiver, @Nullable Object[] arguments) {
    Object self = receiver == null ? module : receiver;
    @Nullable Object[] values = new Object[argumentOf.length];
    try {
      for (int i = 0; i < values.length; i++) {
        Method fallback = defaults[i];
        // A default in a later parameter list takes the values of the earlier lists.
        values[i] =
            fallback == null
                ? arguments[argumentOf[i]]
                : fallback.invoke(self, Arrays.copyOf(values, fallback.getParameterCount()));
      }
      return target instanceof Method
          ? ((Method) target).invoke(self, values)
          : ((Constructor<?>) target).newInstance(values);
    } catch (InvocationTargetException e) {
      throw SparkErrors.unchecked(Objects.requireNonNull(e.getCause()));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot call " + target, e);
    }
  }
}
