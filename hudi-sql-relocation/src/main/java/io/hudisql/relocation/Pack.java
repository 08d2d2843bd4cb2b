package io.hudisql.relocation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The step of the build that makes a jar's content from this JVM's class path. Our classes keep
 * their names, and all others get private ones. Of two files with one name the first counts.
 */
public final class Pack {
  private static final String OURS = "io/hudisql/";
  private static final String CALLS_THE_BUNDLE = OURS + "spark/bundle/";
  private static final String ICEBERG = "org/apache/iceberg/";
  private static final String SERVICES = "META-INF/services/";
  private static final Pattern LEGAL = Pattern.compile("(META-INF/)?(LICENSE|NOTICE|THIRD)[^/]*");

  private final Map<String, Path> files = new TreeMap<>();
  private final Map<String, String> versions = new TreeMap<>();
  private final Relocator relocator =
      new Relocator(name -> !isOurs(name) && files.containsKey(name + ".class"));

  private Pack() {}

  /** The arguments are the folder to fill, and any jars to pack besides the class path. */
  public static void main(String[] arguments) throws IOException {
    Pack pack = new Pack();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      pack.add(Paths.get(entry));
    }
    for (String jar : Arrays.asList(arguments).subList(1, arguments.length)) {
      pack.add(Paths.get(jar));
    }
    pack.dropUnused(ICEBERG);
    pack.writeTo(Paths.get(arguments[0]));
  }

  /** One class must be under Spark's name, for Spark to prefer it to a bundle's data source. */
  private static boolean isOurs(String path) {
    return path.startsWith(OURS) || path.startsWith("org/apache/spark/hudisql/");
  }

  private void add(Path entry) throws IOException {
    Path root =
        Files.isDirectory(entry)
            ? entry
            : FileSystems.newFileSystem(entry, (ClassLoader) null).getPath("/");
    boolean ours = Files.exists(root.resolve(OURS));
    String version = version(root);
    for (Path file : below(root)) {
      String path = root.relativize(file).toString().replace(File.separatorChar, '/');
      if (Files.isDirectory(file)) {
        if (!ours && !version.isEmpty()) {
          versions.putIfAbsent(PublicNames.PREFIX + path.replace('/', '.'), version);
        }
      } else if (LEGAL.matcher(path).matches()) {
        String folder = ours ? "META-INF/" : "META-INF/licenses/" + entry.getFileName() + "/";
        files.put(folder + file.getFileName(), file);
      } else if (path.startsWith(SERVICES)) {
        String service = path.substring(SERVICES.length());
        String type = service.replace('.', '/') + ".class";
        if (ours || (Files.exists(root.resolve(type)) && !HudiParts.isLeftOut(type))) {
          files.putIfAbsent(SERVICES + (ours ? "" : PublicNames.PREFIX) + service, file);
        }
      } else if (path.contains("/") && !path.startsWith("META-INF/") && !HudiParts.isSparks(path)) {
        files.putIfAbsent(path, file);
      }
    }
  }

  private static String version(Path root) throws IOException {
    Path manifest = root.resolve(JarFile.MANIFEST_NAME);
    if (!Files.exists(manifest)) {
      return "";
    }
    try (InputStream content = Files.newInputStream(manifest)) {
      Attributes main = new Manifest(content).getMainAttributes();
      return main.getOrDefault(Attributes.Name.IMPLEMENTATION_VERSION, "").toString();
    }
  }

  /** For a library of which we use a small part, and which names every class that it loads. */
  private void dropUnused(String library) throws IOException {
    Deque<String> open = new ArrayDeque<>();
    files.keySet().stream()
        .filter(path -> isOurs(path) && path.endsWith(".class"))
        .forEach(open::add);
    Set<String> used = new HashSet<>();
    while (!open.isEmpty()) {
      for (String type : Relocator.typesIn(Files.readAllBytes(files.get(open.remove())))) {
        String path = type + ".class";
        if (path.startsWith(library) && files.containsKey(path) && used.add(path)) {
          open.add(path);
        }
      }
    }
    files.keySet().removeIf(path -> path.startsWith(library) && !used.contains(path));
  }

  private void writeTo(Path folder) throws IOException {
    if (Files.exists(folder)) {
      List<Path> earlier = below(folder);
      earlier.sort(Comparator.reverseOrder());
      for (Path file : earlier) {
        Files.delete(file);
      }
    }
    for (Map.Entry<String, Path> file : files.entrySet()) {
      String path = file.getKey();
      if (!HudiParts.isLeftOut(path)) {
        boolean stays = isOurs(path) || path.startsWith("META-INF/");
        write(
            folder.resolve(stays ? path : PublicNames.FOLDER + path),
            packed(path, Files.readAllBytes(file.getValue())));
      }
    }
    write(
        folder.resolve(PublicNames.VERSIONS),
        versions.entrySet().stream()
            .map(Map.Entry::toString)
            .collect(Collectors.joining("\n"))
            .getBytes(UTF_8));
  }

  private byte[] packed(String path, byte[] content) {
    if (path.startsWith(SERVICES + PublicNames.PREFIX)) {
      return new String(content, UTF_8)
          .replaceAll("(?m)^(?=\\w)", PublicNames.PREFIX)
          .getBytes(UTF_8);
    }
    return path.endsWith(".class") && !path.startsWith(CALLS_THE_BUNDLE)
        ? relocator.relocate(content)
        : content;
  }

  private static void write(Path file, byte[] content) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, content);
  }

  private static List<Path> below(Path root) throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      return all.collect(Collectors.toCollection(ArrayList::new));
    }
  }
}
