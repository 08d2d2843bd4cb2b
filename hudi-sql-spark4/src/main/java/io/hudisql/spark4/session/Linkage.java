package io.hudisql.spark4.session;

import static org.apache.xbean.asm9.Opcodes.ACC_ABSTRACT;
import static org.apache.xbean.asm9.Opcodes.ACC_FINAL;
import static org.apache.xbean.asm9.Opcodes.ACC_INTERFACE;
import static org.apache.xbean.asm9.Opcodes.ACC_PRIVATE;
import static org.apache.xbean.asm9.Opcodes.ACC_STATIC;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.Type;
import org.apache.xbean.asm9.tree.ClassNode;

/**
 * Finds what the JVM would find only when a statement reaches it: the classes and members that our
 * classes name and a class path lacks, and the methods that they fail to implement. It reads class
 * files, and loads none.
 */
public final class Linkage {
  /** The tags of a class file's constants. */
  private static final int CLASS = 7;

  private static final int FIELD = 9;
  private static final int METHOD = 10;
  private static final int INTERFACE_METHOD = 11;

  private record Member(String name, String descriptor) {}

  private record Shape(int access, List<String> parents, Map<Member, Integer> members) {
    boolean is(int flag) {
      return (access & flag) != 0;
    }
  }

  private final ClassLoader loader;
  private final Predicate<String> isOurs;
  private final Predicate<String> isChecked;
  private final Map<String, Optional<Shape>> shapes = new HashMap<>();
  private final Set<String> seen = new HashSet<>();
  private final Deque<String> waiting = new ArrayDeque<>();
  private final SortedSet<String> missing = new TreeSet<>();

  private Linkage(ClassLoader loader, Predicate<String> isOurs, Predicate<String> isChecked) {
    this.loader = loader;
    this.isOurs = isOurs;
    this.isChecked = isChecked;
  }

  /**
   * What is missing for the roots, and for each class of ours that they name or load as a service.
   * Classes are named as in class files, with slashes.
   *
   * @param isChecked the classes of others that must be there
   */
  public static SortedSet<String> missing(
      ClassLoader loader,
      Collection<String> roots,
      Predicate<String> isOurs,
      Predicate<String> isChecked) {
    Linkage linkage = new Linkage(loader, isOurs, isChecked);
    roots.forEach(linkage::visit);
    while (!linkage.waiting.isEmpty()) {
      String name = linkage.waiting.remove();
      linkage.file(name).ifPresent(linkage::checkReferences);
      linkage.shape(name).ifPresent(shape -> linkage.checkInheritance(name, shape));
    }
    return linkage.missing;
  }

  private void visit(String name) {
    if (!seen.add(name) || !(isOurs.test(name) || isChecked.test(name))) {
      return;
    }
    if (shape(name).isEmpty()) {
      missing.add(dotted(name));
      return;
    }
    if (isOurs.test(name)) {
      waiting.add(name);
    }
    if (isInterface(name)) {
      providersOf(name).stream().filter(isOurs).forEach(this::visit);
    }
  }

  private List<String> providersOf(String service) {
    List<String> providers = new ArrayList<>();
    try {
      for (URL list :
          Collections.list(loader.getResources("META-INF/services/" + dotted(service)))) {
        try (InputStream stream = list.openStream()) {
          new String(stream.readAllBytes(), StandardCharsets.UTF_8)
              .lines()
              .forEach(line -> providers.add(line.trim().replace('.', '/')));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return providers;
  }

  private void checkReferences(ClassReader file) {
    char[] buffer = new char[file.getMaxStringLength()];
    for (int constant = 1; constant < file.getItemCount(); constant++) {
      int at = file.getItem(constant);
      int tag = at == 0 ? 0 : file.readByte(at - 1);
      if (tag == CLASS) {
        visit(file.readUTF8(at, buffer).replaceAll("^\\[+L|;$", ""));
      } else if (tag == FIELD || tag == METHOD || tag == INTERFACE_METHOD) {
        String owner = file.readClass(at, buffer);
        int member = file.getItem(file.readUnsignedShort(at + 2));
        if (isOurs.test(owner) || isChecked.test(owner)) {
          checkMember(
              owner,
              tag,
              new Member(file.readUTF8(member, buffer), file.readUTF8(member + 2, buffer)));
        }
      }
    }
  }

  private void checkMember(String owner, int tag, Member member) {
    Shape shape = shape(owner).orElse(null);
    if (shape == null) {
      return;
    }
    Collection<String> holders = member.name().equals("<init>") ? List.of(owner) : lineage(owner);
    boolean sameKind = tag == FIELD || shape.is(ACC_INTERFACE) == (tag == INTERFACE_METHOD);
    if (!sameKind
        || holders.stream()
            .noneMatch(holder -> declares(holder, member, isOurs.test(holder) ? 0 : ACC_PRIVATE))) {
      missing.add(describe(owner, member));
    }
  }

  private void checkInheritance(String name, Shape ours) {
    for (int i = 0; i < ours.parents().size(); i++) {
      String parent = ours.parents().get(i);
      boolean asInterface = i > 0;
      if (shape(parent)
          .filter(shape -> shape.is(ACC_FINAL) || shape.is(ACC_INTERFACE) != asInterface)
          .isPresent()) {
        missing.add(dotted(parent) + " as the base of " + dotted(name));
      }
    }
    Set<String> lineage = lineage(name);
    for (String parent : lineage) {
      if (!isChecked.test(parent) || isOurs.test(parent)) {
        continue;
      }
      shape(parent)
          .map(Shape::members)
          .orElse(Map.of())
          .forEach(
              (member, access) -> {
                if ((access & ACC_ABSTRACT) != 0
                    && !ours.is(ACC_ABSTRACT)
                    && lineage.stream().noneMatch(other -> implementsFor(parent, other, member))) {
                  missing.add(describe(parent, member) + " in " + dotted(name));
                } else if ((access & (ACC_FINAL | ACC_PRIVATE | ACC_STATIC)) == ACC_FINAL
                    && member.descriptor().startsWith("(")
                    && declares(name, member, ACC_PRIVATE | ACC_STATIC)) {
                  missing.add(describe(parent, member) + " to override");
                }
              });
    }
  }

  /** A class's method satisfies any interface. Otherwise it must come from below the demand. */
  private boolean implementsFor(String demanding, String other, Member member) {
    return declares(other, member, ACC_ABSTRACT | ACC_PRIVATE | ACC_STATIC)
        && (lineage(other).contains(demanding) || (isInterface(demanding) && !isInterface(other)));
  }

  private boolean isInterface(String name) {
    return shape(name).filter(shape -> shape.is(ACC_INTERFACE)).isPresent();
  }

  private boolean declares(String name, Member member, int withoutFlags) {
    return shape(name)
        .map(shape -> shape.members().get(member))
        .filter(access -> (access & withoutFlags) == 0)
        .isPresent();
  }

  /** The class and all that it inherits from. */
  private Set<String> lineage(String name) {
    Set<String> lineage = new LinkedHashSet<>(List.of(name));
    shape(name).ifPresent(shape -> shape.parents().forEach(up -> lineage.addAll(lineage(up))));
    return lineage;
  }

  private Optional<Shape> shape(String name) {
    return shapes.computeIfAbsent(name, unused -> file(name).map(Linkage::shapeOf));
  }

  private static Shape shapeOf(ClassReader file) {
    ClassNode type = new ClassNode();
    file.accept(type, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    List<String> parents = new ArrayList<>(type.interfaces);
    if (type.superName != null) {
      parents.add(0, type.superName);
    }
    Map<Member, Integer> members = new HashMap<>();
    type.methods.forEach(
        method -> members.put(new Member(method.name, method.desc), method.access));
    type.fields.forEach(field -> members.put(new Member(field.name, field.desc), field.access));
    return new Shape(type.access, parents, members);
  }

  private Optional<ClassReader> file(String name) {
    try (InputStream stream = loader.getResourceAsStream(name + ".class")) {
      if (stream == null) {
        return Optional.empty();
      }
      byte[] bytes = stream.readAllBytes();
      // ASM refuses the classes of a JDK newer than itself, though it can read their members.
      bytes[7] = 61;
      return Optional.of(new ClassReader(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String describe(String owner, Member member) {
    String name = dotted(owner) + (member.name().equals("<init>") ? "" : "." + member.name());
    return !member.descriptor().startsWith("(")
        ? name
        : Arrays.stream(Type.getArgumentTypes(member.descriptor()))
            .map(type -> type.getClassName().replaceAll(".*\\.", ""))
            .collect(Collectors.joining(", ", name + "(", ")"));
  }

  private static String dotted(String name) {
    return name.replace('/', '.');
  }
}
