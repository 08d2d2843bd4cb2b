package io.hudisql.spark4.compat;

import io.hudisql.planner.compat.DelegatingParser;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.Type;
import org.apache.xbean.asm9.commons.GeneratorAdapter;
import org.jspecify.annotations.Nullable;

/**
 * Gives our parser the methods that releases after 4.0 add to {@link ParserInterface}. They name
 * types that 4.0 lacks, so their class is written here. A {@code Proxy} would wrap the exceptions
 * that Scala does not declare.
 */
final class ParserBridge {
  private static final String WITH_PARAMETERS = "parsePlanWithParameters";
  private static final Type PARSER = Type.getType(ParserInterface.class);
  private static final Type BASE = Type.getType(Base.class);

  private static @Nullable Constructor<?> generated;

  private ParserBridge() {}

  /** What the generated methods call. */
  abstract static class Base {
    private final DelegatingParser ours;

    Base(DelegatingParser ours) {
      this.ours = ours;
    }

    final ParserInterface ours() {
      return ours;
    }

    final ParserInterface next() {
      ours.prepare();
      return ours.next;
    }

    final Object withParameters(String sql, Object parameters) throws Exception {
      return new BoundParameters(parameters).parse(ours, sql);
    }
  }

  static synchronized ParserInterface around(DelegatingParser ours) {
    List<Method> methods =
        Arrays.stream(ParserInterface.class.getMethods())
            .filter(method -> !Modifier.isStatic(method.getModifiers()))
            .toList();
    if (methods.stream().allMatch(method -> implementsIt(ours, method))) {
      return ours;
    }
    try {
      if (generated == null) {
        generated = MethodHandles.lookup().defineClass(write(ours, methods)).getConstructors()[0];
      }
      return (ParserInterface) generated.newInstance(ours);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot add a parser to this Spark", e);
    }
  }

  private static boolean implementsIt(DelegatingParser ours, Method method) {
    return Arrays.stream(ours.getClass().getMethods())
        .anyMatch(
            own ->
                !own.getDeclaringClass().isInterface()
                    && own.getName().equals(method.getName())
                    && Type.getMethodDescriptor(own).equals(Type.getMethodDescriptor(method)));
  }

  private static byte[] write(DelegatingParser ours, List<Method> methods)
      throws NoSuchMethodException {
    ClassWriter file = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    file.visit(
        Opcodes.V17,
        Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL,
        BASE.getInternalName() + "$Parser",
        null,
        BASE.getInternalName(),
        new String[] {PARSER.getInternalName()});
    var constructor =
        org.apache.xbean.asm9.commons.Method.getMethod(
            Base.class.getDeclaredConstructor(DelegatingParser.class));
    GeneratorAdapter code = begin(file, constructor);
    code.loadArgs();
    code.invokeConstructor(BASE, constructor);
    end(code);
    for (Method method : methods) {
      var signature = org.apache.xbean.asm9.commons.Method.getMethod(method);
      code = begin(file, signature);
      if (method.getName().equals(WITH_PARAMETERS)) {
        code.loadArgs();
        callBase(code, "withParameters", String.class, Object.class);
        code.checkCast(signature.getReturnType());
      } else {
        callBase(code, implementsIt(ours, method) ? "ours" : "next");
        code.loadArgs();
        code.invokeInterface(PARSER, signature);
      }
      end(code);
    }
    return file.toByteArray();
  }

  private static GeneratorAdapter begin(
      ClassWriter file, org.apache.xbean.asm9.commons.Method method) {
    GeneratorAdapter code = new GeneratorAdapter(Opcodes.ACC_PUBLIC, method, null, null, file);
    code.loadThis();
    return code;
  }

  private static void callBase(GeneratorAdapter code, String name, Class<?>... parameters)
      throws NoSuchMethodException {
    code.invokeVirtual(
        BASE,
        org.apache.xbean.asm9.commons.Method.getMethod(
            Base.class.getDeclaredMethod(name, parameters)));
  }

  private static void end(GeneratorAdapter code) {
    code.returnValue();
    code.endMethod();
  }
}
