package io.hudisql.planner.compat;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Option;
import scala.PartialFunction;
import scala.collection.JavaConverters;
import scala.collection.immutable.Seq;
import scala.runtime.AbstractFunction1;
import scala.runtime.AbstractPartialFunction;
import scala.runtime.BoxedUnit;

/** Converts between Java's and Scala's collections, options and functions. */
public final class Scala {
  private Scala() {}

  public static <T> Seq<T> seq(Collection<? extends T> values) {
    return JavaConverters.asScalaBufferConverter(new ArrayList<T>(values)).asScala().toList();
  }

  public static <T> Seq<T> seqOf(T value) {
    return seq(Collections.singletonList(value));
  }

  public static <T> Seq<T> emptySeq() {
    return seq(Collections.emptyList());
  }

  public static <T> List<T> list(scala.collection.Seq<T> values) {
    return new ArrayList<>(JavaConverters.seqAsJavaListConverter(values).asJava());
  }

  public static <T> Stream<T> stream(scala.collection.Seq<T> values) {
    return list(values).stream();
  }

  public static <K, V> Map<K, V> map(scala.collection.Map<K, V> values) {
    return new LinkedHashMap<>(JavaConverters.mapAsJavaMapConverter(values).asJava());
  }

  public static <K, V> scala.collection.immutable.Map<K, V> immutable(Map<K, V> values) {
    scala.collection.immutable.Map<K, V> result = scala.collection.immutable.Map$.MODULE$.empty();
    for (Map.Entry<K, V> entry : values.entrySet()) {
      result = result.updated(entry.getKey(), entry.getValue());
    }
    return result;
  }

  public static <T> Optional<T> optional(Option<T> value) {
    return value.isDefined() ? Optional.of(value.get()) : Optional.empty();
  }

  public static <T> Option<T> option(@Nullable T value) {
    return Option.apply(value);
  }

  public static <T> Option<T> none() {
    return Option.empty();
  }

  public static <A, R> Function1<A, R> function(Function<A, R> function) {
    return new AbstractFunction1<A, R>() {
      @Override
      public R apply(A argument) {
        return function.apply(argument);
      }
    };
  }

  public static <A> Function1<A, BoxedUnit> procedure(Consumer<A> procedure) {
    return function(
        argument -> {
          procedure.accept(argument);
          return BoxedUnit.UNIT;
        });
  }

  /** A tree rule that returns the nodes that it does not change. */
  public static <T> PartialFunction<T, T> rule(UnaryOperator<T> rule) {
    return new AbstractPartialFunction<T, T>() {
      @Override
      public boolean isDefinedAt(T node) {
        return true;
      }

      @Override
      public T apply(T node) {
        return rule.apply(node);
      }
    };
  }

  /** The Scala object of this class name, if this release of Spark has it. */
  public static Optional<Object> object(String name) {
    try {
      Optional<Class<?>> type = NamedCall.load(name);
      return type.isPresent()
          ? Optional.of(type.get().getField("MODULE$").get(null))
          : Optional.empty();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(name + " is no Scala object", e);
    }
  }

  /** A field that not every release of Spark has. An Option counts as its content. */
  public static Optional<Object> field(Object owner, String name) {
    Object value;
    try {
      value = owner.getClass().getMethod(name).invoke(owner);
    } catch (NoSuchMethodException e) {
      return Optional.empty();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot read " + name + " of " + owner.getClass(), e);
    }
    return value instanceof Option
        ? optional((Option<?>) value).map(Object.class::cast)
        : Optional.ofNullable(value);
  }
}
