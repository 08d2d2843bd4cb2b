package io.hudisql.relocation;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.util.DefaultClassResolver;
import com.esotericsoftware.kryo.util.MapReferenceResolver;

/** Hudi before 0.14 wrote the deletes of a log with Kryo, which stores the names of classes. */
public final class PublicNamesKryo extends Kryo {
  public PublicNamesKryo() {
    super(new Resolver(), new MapReferenceResolver());
  }

  private static final class Resolver extends DefaultClassResolver {
    @Override
    protected Class<?> getTypeByName(String name) {
      try {
        return PublicNames.loadClass(kryo.getClassLoader(), name);
      } catch (ClassNotFoundException e) {
        throw new KryoException("Unable to find class: " + name, e);
      }
    }
  }
}
