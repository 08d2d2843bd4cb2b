package io.hudisql.spark.ingest.files;

import io.hudisql.spark.ingest.InputFile;
import io.hudisql.spark.session.Sessions;
import io.hudisql.spark.session.SharedConf;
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

  interface Look<T> extends Serializable {
    T at(InputFile file, Configuration conf) throws IOException;
  }

  /** The results, in the order of the files. */
  static <T> List<T> map(SparkSession session, List<InputFile> files, Look<T> look) {
    if (files.isEmpty()) {
      return Collections.emptyList();
    }
    Broadcast<SharedConf> conf = SharedConf.broadcast(session, Sessions.hadoopConf(session));
    return Sessions.context(session)
        .parallelize(files, Math.min(files.size(), session.sparkContext().defaultParallelism()))
        .map(
            file -> {
              try {
                return look.at(file, conf.value().get());
              } catch (Misfit misfit) {
                throw misfit.at(file.name());
              } catch (IOException | RuntimeException unreadable) {
                throw new Misfit(unreadable.toString()).at(file.name()).causedBy(unreadable);
              }
            })
        .collect();
  }
}
