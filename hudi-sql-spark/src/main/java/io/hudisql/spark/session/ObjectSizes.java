package io.hudisql.spark.session;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;

/**
 * Hudi measures records with the library JOL. On first use that tries to attach an agent and a
 * debugger to the JVM, prints a warning on standard output for each, and falls back on field
 * offsets. It has no setting for going straight there, so this hands it that fallback beforehand.
 */
public final class ObjectSizes {
  private static final String JOL = "org.apache.hudi.org.openjdk.jol.vm.";

  private ObjectSizes() {}

  public static synchronized void measureWithoutAgents() {
    try {
      Field instance = Class.forName(JOL + "VM").getDeclaredField("INSTANCE");
      instance.setAccessible(true);
      if (instance.get(null) == null) {
        Field unsafe = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        unsafe.setAccessible(true);
        Constructor<?> byOffsets =
            Class.forName(JOL + "HotspotUnsafe")
                .getDeclaredConstructor(unsafe.getType(), Instrumentation.class);
        byOffsets.setAccessible(true);
        instance.set(null, byOffsets.newInstance(unsafe.get(null), null));
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError anotherJol) {
      // It then sets itself up, as it would without us.
    }
  }
}
