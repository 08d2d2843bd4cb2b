package io.hudisql.relocation;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/**
 * Loads a user's payload, merger, key generator or lock provider a second time, so that it extends
 * the Hudi in this jar. The rest of its jar comes with it, since those classes may name it.
 */
final class PluginLoader extends ClassLoader {
  /** What the plug-in and the jar's Hudi must agree on, even if the plug-in's jar holds it too. */
  private static final Pattern SHARED =
      Pattern.compile(
          "(javax?|scala|org\\.slf4j|org\\.apache\\.(spark|hadoop|parquet|logging)"
              + "|com\\.(esotericsoftware|fasterxml)|io\\.hudisql\\.(shaded|relocation))\\..*");

  private final Set<String> jars = ConcurrentHashMap.newKeySet();
  private final Map<String, Boolean> writtenForHudi = new ConcurrentHashMap<>();

  PluginLoader(ClassLoader parent) {
    super(parent);
  }

  /** Whether the class belongs here. The product's own stay, even if they share a plug-in's jar. */
  boolean takes(String name) {
    URL file = fileOf(name);
    return file != null
        && ((!name.startsWith("io.hudisql.") && jars.contains(jarOf(file, name)))
            || isWrittenForHudi(name));
  }

  private boolean isWrittenForHudi(String name) {
    // computeIfAbsent would not let the answer for a class ask about its parent.
    Boolean known = writtenForHudi.get(name);
    if (known == null) {
      known = namesHudi(name);
      writtenForHudi.put(name, known);
    }
    return known;
  }

  /** Whether the class, or one that it extends, names Hudi's classes. */
  private boolean namesHudi(String name) {
    URL file = fileOf(name);
    if (file == null) {
      return false;
    }
    byte[] content = read(file);
    ClassReader header = new ClassReader(content);
    return Relocator.typesIn(content).stream()
            .anyMatch(type -> type.startsWith("org/apache/hudi/") && PublicNames.isCarried(type))
        || Stream.concat(Stream.of(header.getSuperName()), Stream.of(header.getInterfaces()))
            .anyMatch(parent -> isWrittenForHudi(parent.replace('/', '.')));
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    Class<?> loaded = findLoadedClass(name);
    if (loaded != null) {
      return loaded;
    }
    URL file = fileOf(name);
    if (file == null || !takes(name)) {
      return super.loadClass(name, resolve);
    }
    jars.add(jarOf(file, name));
    byte[] content =
        new Relocator(type -> type.startsWith("org/apache/") && PublicNames.isCarried(type))
            .relocate(read(file));
    return defineClass(name, content, 0, content.length);
  }

  private @Nullable URL fileOf(String name) {
    return SHARED.matcher(name).matches() ? null : getParent().getResource(pathOf(name));
  }

  private static String jarOf(URL file, String name) {
    return file.toString().replace(pathOf(name), "");
  }

  private static String pathOf(String name) {
    return name.replace('.', '/') + ".class";
  }

  private static byte[] read(URL file) {
    try {
      return IOUtils.toByteArray(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
