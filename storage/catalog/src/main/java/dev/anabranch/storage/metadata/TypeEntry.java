package dev.anabranch.storage.metadata;

import dev.anabranch.storage.type.Names;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An enum or a domain. A column of it holds a copy of its labels or rules, so that a table needs no
 * other entry.
 *
 * @param base a domain's type, as SQL; null for an enum
 * @param checks a domain's conditions on {@code VALUE}, by their names
 */
public record TypeEntry(
    String schema,
    String name,
    List<String> labels,
    @Nullable String base,
    @Nullable String defaultSql,
    boolean notNull,
    Map<String, String> checks)
    implements SchemaMember {
  public TypeEntry {
    labels = List.copyOf(labels);
    checks = Collections.unmodifiableMap(new TreeMap<>(checks));
  }

  public static TypeEntry ofEnum(String schema, String name, List<String> labels) {
    return new TypeEntry(schema, name, labels, null, null, false, Map.of());
  }

  public static String keyOf(String schema, String name) {
    return "#type/" + Names.quote(Names.fold(schema)) + "." + Names.fold(name);
  }

  @Override
  public String key() {
    return keyOf(schema, name);
  }

  @Override
  public String noun() {
    return base == null ? "type" : "domain";
  }

  public TypeEntry renamed(String newName) {
    return new TypeEntry(schema, newName, labels, base, defaultSql, notNull, checks);
  }
}
