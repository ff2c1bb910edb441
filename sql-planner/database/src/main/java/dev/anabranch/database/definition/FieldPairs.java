package dev.anabranch.database.definition;

import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.lineage.ColumnLineage;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Says which field of one version of a table is which of another, at any depth. */
final class FieldPairs {
  private final boolean rebuilt;
  private final Map<Integer, Integer> laterIds = new HashMap<>();

  FieldPairs(VersionedTable from, VersionedTable to) {
    rebuilt = !from.entry().id().equals(to.entry().id());
    ColumnLineage.pairs(from, to)
        .forEach((old, now) -> pair(from.schema().findField(old), to.schema().findField(now)));
  }

  private void pair(NestedField old, NestedField now) {
    laterIds.put(old.fieldId(), now.fieldId());
    if (old.type().isPrimitiveType() || old.type().typeId() != now.type().typeId()) {
      return;
    }
    List<NestedField> before = new ArrayList<>(old.type().asNestedType().fields());
    List<NestedField> after = new ArrayList<>(now.type().asNestedType().fields());
    pairWhere((a, b) -> !rebuilt && a.fieldId() == b.fieldId(), before, after);
    pairWhere((a, b) -> Names.same(a.name(), b.name()), before, after);
  }

  /** Takes the pairs that it finds out of both lists. */
  private void pairWhere(
      BiPredicate<NestedField, NestedField> same,
      List<NestedField> before,
      List<NestedField> after) {
    for (NestedField old : List.copyOf(before)) {
      after.stream()
          .filter(now -> same.test(old, now))
          .findFirst()
          .ifPresent(
              now -> {
                before.remove(old);
                after.remove(now);
                pair(old, now);
              });
    }
  }

  boolean rebuilt() {
    return rebuilt;
  }

  /** Null if the later version lacks the field. */
  @Nullable Integer laterId(int earlierId) {
    return laterIds.get(earlierId);
  }

  /**
   * A stand-in for a version's schema, in which a field has the same name in both versions. SQL
   * that is written with it compares equal across renames, and unequal if a name has passed to
   * another column.
   */
  Schema neutralNames(Schema schema, boolean isEarlier) {
    return new Schema(
        schema.idToName().keySet().stream()
            .map(id -> NestedField.optional(id, neutralName(id, isEarlier), Types.StringType.get()))
            .toList());
  }

  private String neutralName(int id, boolean isEarlier) {
    Integer later = isEarlier ? laterIds.get(id) : Integer.valueOf(id);
    return later == null ? "#dropped " + id : "#field " + later;
  }
}
