package io.hudisql.planner.compat;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.unsafe.Platform;
import scala.collection.JavaConverters;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;
import scala.runtime.AbstractFunction2;

/**
 * The operations on RDDs that every statement needs. {@link JavaRDD}'s wrap a function in Scala
 * lambdas, for each of which Spark parses a class file: a fifth of a small statement's planning.
 */
public final class Jobs {
  private Jobs() {}

  /** Maps the elements of one partition. */
  public interface PartitionMap<T, R> extends Serializable {
    Iterator<R> apply(int partition, Iterator<T> elements) throws IOException;
  }

  public static <T, R> JavaRDD<R> map(JavaRDD<T> rdd, PartitionMap<T, R> map) {
    return rdd.rdd().mapPartitionsWithIndex(new Mapping<>(map), false, Jobs.<R>tag()).toJavaRDD();
  }

  @SuppressWarnings("unchecked")
  public static <T> List<T> collect(JavaRDD<T> rdd) {
    List<Object> all = new ArrayList<>();
    for (Object part : (Object[]) rdd.context().runJob(rdd.rdd(), new Listing<T>(), tag())) {
      Collections.addAll(all, (Object[]) part);
    }
    return (List<T>) all;
  }

  private static <T> ClassTag<T> tag() {
    return ClassTag$.MODULE$.apply(Object.class);
  }

  private static final class Mapping<T, R>
      extends AbstractFunction2<Object, scala.collection.Iterator<T>, scala.collection.Iterator<R>>
      implements Serializable {
    private static final long serialVersionUID = 1L;

    private final PartitionMap<T, R> map;

    Mapping(PartitionMap<T, R> map) {
      this.map = map;
    }

    @Override
    public scala.collection.Iterator<R> apply(
        Object partition, scala.collection.Iterator<T> elements) {
      try {
        return JavaConverters.asScalaIteratorConverter(
                map.apply(
                    (Integer) partition, JavaConverters.asJavaIteratorConverter(elements).asJava()))
            .asScala();
      } catch (IOException e) {
        // As it is, since failures are explained by their causes.
        Platform.throwException(e);
        throw new AssertionError(e);
      }
    }
  }

  private static final class Listing<T>
      extends AbstractFunction2<TaskContext, scala.collection.Iterator<T>, Object>
      implements Serializable {
    private static final long serialVersionUID = 1L;

    @Override
    public Object apply(TaskContext task, scala.collection.Iterator<T> elements) {
      return elements.toArray(Jobs.<Object>tag());
    }
  }
}
