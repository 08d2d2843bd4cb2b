package io.hudisql.spark.ingest.files;

import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.spark.ingest.InputFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;

/** Looks into many files at once, on executors. */
final class FileTasks {
  private FileTasks() {}

  interface Look<P, T> extends Serializable {
    T at(P place, Configuration conf) throws IOException;
  }

  interface FileOf<P> extends Serializable {
    InputFile at(P place);
  }

  /** The results, in the order of the files. */
  static <T> List<T> map(SparkSession session, List<InputFile> files, Look<InputFile, T> look) {
    return map(session, files, file -> file, look);
  }

  /** The same for places within files. */
  static <P, T> List<T> map(
      SparkSession session, List<P> places, FileOf<P> fileOf, Look<P, T> look) {
    if (places.isEmpty()) {
      return Collections.emptyList();
    }
    Broadcast<SharedConf> conf = SharedConf.broadcast(session, Sessions.hadoopConf(session));
    return Sessions.context(session)
        .parallelize(places, Math.min(places.size(), session.sparkContext().defaultParallelism()))
        .map(
            place -> {
              InputFile file = fileOf.at(place);
              try {
                return look.at(place, conf.value().get());
              } catch (Misfit misfit) {
                throw misfit.at(file.name());
              } catch (IOException | RuntimeException unreadable) {
                throw new Misfit(unreadable.toString()).at(file.name()).causedBy(unreadable);
              }
            })
        .collect();
  }
}
