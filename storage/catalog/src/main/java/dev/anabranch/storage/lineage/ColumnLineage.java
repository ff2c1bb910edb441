package dev.anabranch.storage.lineage;

import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.type.Names;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Pairs the columns of two versions of a table: by field id, and then what is left by name. A
 * rebuilt table numbers its fields anew, so there the ids mean nothing.
 */
public final class ColumnLineage {
  private ColumnLineage() {}

  /** For each field id of a column of {@code from} that {@code to} has too, its id there. */
  public static Map<Integer, Integer> pairs(VersionedTable from, VersionedTable to) {
    Map<Integer, Integer> pairs = new LinkedHashMap<>();
    if (from.entry().id().equals(to.entry().id())) {
      follow(from, to, pairs::put);
      follow(to, from, (there, here) -> pairs.putIfAbsent(here, there));
    }
    Set<Integer> taken = new HashSet<>(pairs.values());
    Map<String, Integer> byName = new HashMap<>();
    to.schema().columns().stream()
        .filter(column -> !taken.contains(column.fieldId()))
        .forEach(column -> byName.put(Names.fold(column.name()), column.fieldId()));
    for (NestedField column : from.schema().columns()) {
      Integer namesake = byName.get(Names.fold(column.name()));
      if (namesake != null) {
        pairs.putIfAbsent(column.fieldId(), namesake);
      }
    }
    return pairs;
  }

  /** Finds each column in the later version, through its rewrites to other types. */
  private static void follow(
      VersionedTable earlier, VersionedTable later, BiConsumer<Integer, Integer> found) {
    Map<Integer, Integer> successors = later.definition().successors();
    for (NestedField column : earlier.schema().columns()) {
      Stream.iterate(column.fieldId(), Objects::nonNull, successors::get)
          .limit(successors.size() + 1L)
          .filter(id -> later.schema().findField(id) != null)
          .findFirst()
          .ifPresent(id -> found.accept(column.fieldId(), id));
    }
  }
}
