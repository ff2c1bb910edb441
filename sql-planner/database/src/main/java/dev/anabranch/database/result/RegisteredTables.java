package dev.anabranch.database.result;

import dev.anabranch.storage.type.Names;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The rows that an application has given one connection, by name. They are in no transaction. */
public final class RegisteredTables implements AutoCloseable {
  private final Map<String, KeptTable> tables = new ConcurrentHashMap<>();

  /** It takes the place of one with the same name. */
  public void add(KeptTable table) {
    KeptTable old = tables.put(Names.fold(table.name()), table);
    if (old != null) {
      old.close();
    }
  }

  /** Returns whether there was one. */
  public boolean remove(String name) {
    try (KeptTable old = tables.remove(Names.fold(name))) {
      return old != null;
    }
  }

  public @Nullable KeptTable find(String name) {
    return tables.isEmpty() ? null : tables.get(Names.fold(name));
  }

  public boolean hasAny(Collection<String> names) {
    return !tables.isEmpty() && names.stream().anyMatch(name -> find(name) != null);
  }

  @Override
  public void close() {
    tables.keySet().forEach(this::remove);
  }
}
