package io.hudisql.relocation;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What relocated code calls in place of the methods of these names; see {@link Relocator}. */
public final class PublicNames {
  static final String PREFIX = "io.hudisql.shaded.";
  static final String FOLDER = PREFIX.replace('.', '/');
  static final String VERSIONS = FOLDER + "versions.properties";

  private static final ClassLoader OURS = PublicNames.class.getClassLoader();
  private static final Map<String, Boolean> CARRIED = new ConcurrentHashMap<>();
  private static final PluginLoader PLUGINS = new PluginLoader(OURS);

  private PublicNames() {}

  public static String getName(Class<?> type) {
    String name = type.getName();
    // Hadoop is given the names of file systems, and loads them itself.
    return name.endsWith("FileSystem") ? name : revealed(name);
  }

  public static @Nullable String getCanonicalName(Class<?> type) {
    String name = type.getCanonicalName();
    return name == null ? null : revealed(name);
  }

  public static String getClassName(StackTraceElement frame) {
    return revealed(frame.getClassName());
  }

  public static Logger getLogger(Class<?> type) {
    return LoggerFactory.getLogger(revealed(type.getName()));
  }

  /** Hudi adapts to the version of Avro, which the manifest of Avro's own jar gave. */
  public static @Nullable String getImplementationVersion(Package library) {
    Properties versions = new Properties();
    try (InputStream stored = OURS.getResourceAsStream(VERSIONS)) {
      versions.load(stored);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return versions.getProperty(library.getName(), library.getImplementationVersion());
  }

  public static Class<?> forName(String name) throws ClassNotFoundException {
    return forName(name, true, OURS);
  }

  public static Class<?> loadClass(ClassLoader loader, String name) throws ClassNotFoundException {
    return forName(name, false, loader);
  }

  public static Class<?> forName(String name, boolean initialize, ClassLoader loader)
      throws ClassNotFoundException {
    if (name.startsWith("[L")) {
      String element = name.substring(2, name.length() - 1);
      return Array.newInstance(loadClass(loader, element), 0).getClass();
    }
    String wanted = HudiParts.carriedFor(name);
    if (isCarried(wanted.replace('.', '/'))) {
      return Class.forName(PREFIX + wanted, initialize, OURS);
    }
    return Class.forName(name, initialize, PLUGINS.takes(name) ? PLUGINS : loader);
  }

  static boolean isCarried(String internalName) {
    return CARRIED.computeIfAbsent(
        internalName, name -> OURS.getResource(FOLDER + name + ".class") != null);
  }

  private static String revealed(String name) {
    return name.startsWith(PREFIX) ? name.substring(PREFIX.length()) : name;
  }
}
