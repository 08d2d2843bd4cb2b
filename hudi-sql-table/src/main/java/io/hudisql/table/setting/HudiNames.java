package io.hudisql.table.setting;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hudi.common.config.ConfigProperty;

/**
 * The names of the settings that the Hudi on the classpath declares, older ones included. This
 * loads many classes, so it is asked only about names that are not in our registry.
 */
final class HudiNames {
  private static final String[] DECLARING_CLASSES = {
    "DataSourceReadOptions",
    "DataSourceWriteOptions",
    "common.config.HoodieCommonConfig",
    "common.config.HoodieMemoryConfig",
    "common.config.HoodieMetadataConfig",
    "common.config.HoodieReaderConfig",
    "common.config.HoodieStorageConfig",
    "common.config.HoodieTimeGeneratorConfig",
    "common.config.TimestampKeyGeneratorConfig",
    "common.fs.ConsistencyGuardConfig",
    "common.fs.FileSystemRetryConfig",
    "common.table.HoodieTableConfig",
    "common.table.view.FileSystemViewStorageConfig",
    "config.HoodieArchivalConfig",
    "config.HoodieBootstrapConfig",
    "config.HoodieCleanConfig",
    "config.HoodieClusteringConfig",
    "config.HoodieCompactionConfig",
    "config.HoodieErrorTableConfig",
    "config.HoodieIndexConfig",
    "config.HoodieLayoutConfig",
    "config.HoodieLockConfig",
    "config.HoodieMemoryConfig",
    "config.HoodiePayloadConfig",
    "config.HoodiePreCommitValidatorConfig",
    "config.HoodieStorageConfig",
    "config.HoodieTTLConfig",
    "config.HoodieWriteCommitCallbackConfig",
    "config.HoodieWriteConfig",
    "config.StorageBasedLockConfig",
    "hive.HiveSyncConfigHolder",
    "keygen.constant.KeyGeneratorOptions",
    "sync.common.HoodieSyncConfig"
  };

  static final Set<String> ALL = load();

  private HudiNames() {}

  private static Set<String> load() {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : DECLARING_CLASSES) {
      try {
        addFrom(Class.forName("org.apache.hudi." + name), names);
      } catch (ReflectiveOperationException | LinkageError ignored) {
        // Each release and bundle of Hudi has only some of these classes.
      }
    }
    return Collections.unmodifiableSet(names);
  }

  private static void addFrom(Class<?> declaring, Set<String> names)
      throws ReflectiveOperationException {
    for (Field field : declaring.getFields()) {
      if (field.getType() == ConfigProperty.class && Modifier.isStatic(field.getModifiers())) {
        add((ConfigProperty<?>) field.get(null), names);
      }
    }
    // Scala's objects have methods for their values.
    for (Method method : declaring.getMethods()) {
      if (method.getReturnType() == ConfigProperty.class
          && Modifier.isStatic(method.getModifiers())
          && method.getParameterCount() == 0) {
        add((ConfigProperty<?>) method.invoke(null), names);
      }
    }
  }

  private static void add(ConfigProperty<?> property, Set<String> names) {
    names.add(property.key());
    names.addAll(property.getAlternatives());
  }
}
