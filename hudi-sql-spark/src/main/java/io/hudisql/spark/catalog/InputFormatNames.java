package io.hudisql.spark.catalog;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.hive.HiveExternalCatalog;
import org.apache.spark.util.MutableURLClassLoader;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.Opcodes;
import scala.runtime.AbstractFunction0;

/**
 * Spark's metastore client loads the input format of each entry that it writes, though it needs
 * only the name. This ends that client's class path with an empty interface for each of Hudi's
 * formats. In our jar they would hide a bundle's real ones.
 */
final class InputFormatNames extends URLStreamHandler {
  private static final Pattern FORMAT =
      Pattern.compile("/(org/apache/hudi/hadoop/[\\w/]+InputFormat)\\.class");

  private InputFormatNames() {}

  static void supply(SparkSession session) {
    if (CatalogEntries.isHive(session)) {
      ClassLoader loader =
          HiveClients.loaderOf(session.sharedState().externalCatalog().unwrapped());
      if (loader instanceof MutableURLClassLoader) {
        ((MutableURLClassLoader) loader).addURL(root());
      }
    }
  }

  private static URL root() {
    try {
      return new URL("hudi-input-formats", "", -1, "/", new InputFormatNames());
    } catch (MalformedURLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  protected URLConnection openConnection(URL url) throws FileNotFoundException {
    Matcher format = FORMAT.matcher(url.getPath());
    if (!format.matches()) {
      throw new FileNotFoundException(url.getPath());
    }
    return new URLConnection(url) {
      @Override
      public void connect() {}

      @Override
      public InputStream getInputStream() {
        return new ByteArrayInputStream(emptyInterface(format.group(1)));
      }
    };
  }

  private static byte[] emptyInterface(String name) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(
        Opcodes.V1_8,
        Opcodes.ACC_PUBLIC | Opcodes.ACC_ABSTRACT | Opcodes.ACC_INTERFACE,
        name,
        null,
        "java/lang/Object",
        new String[] {"org/apache/hadoop/mapred/InputFormat"});
    return writer.toByteArray();
  }

  /** Apart, since a Spark without Hive lacks these classes. */
  private static final class HiveClients {
    static ClassLoader loaderOf(ExternalCatalog catalog) {
      return ((HiveExternalCatalog) catalog)
          .client()
          .withHiveState(
              new AbstractFunction0<ClassLoader>() {
                @Override
                public ClassLoader apply() {
                  return Thread.currentThread().getContextClassLoader();
                }
              });
    }
  }
}
