package dev.anabranch.database.diff;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.function.Coercions;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.lineage.ColumnLineage;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A column that a diff compares.
 *
 * @param from its field id in the first state, or {@link #NONE}
 * @param type holds the values of both states
 */
public record ComparedColumn(int from, int to, DataType type) {
  static final int NONE = -1;

  /**
   * A column that either state has dropped is not compared, since whether its old values are still
   * in a file depends on rewrites. A column that one state never had is null there.
   */
  static List<ComparedColumn> allOf(DiffVersion first, DiffVersion second) {
    VersionedTable from = first.table();
    VersionedTable to = second.table();
    boolean rebuilt = !from.entry().id().equals(to.entry().id());
    Map<Integer, Integer> pairs = ColumnLineage.pairs(from, to);
    Map<Integer, Field> after = second.fields();
    List<ComparedColumn> columns = new ArrayList<>();
    first
        .fields()
        .forEach(
            (id, field) -> {
              DataType type = field.type();
              Integer other = pairs.get(id);
              if (other != null) {
                columns.add(
                    new ComparedColumn(
                        id, other, common(type, requireNonNull(after.remove(other)).type())));
              } else if (!rebuilt && !to.entry().droppedFieldIds().contains(id)) {
                columns.add(new ComparedColumn(id, NONE, type));
              }
            });
    after.forEach(
        (id, field) -> {
          if (rebuilt || !from.entry().droppedFieldIds().contains(id)) {
            columns.add(new ComparedColumn(NONE, id, field.type()));
          }
        });
    return columns;
  }

  /** Values of unrelated types are compared as they print. */
  public static DataType common(DataType from, DataType to) {
    if (from.equals(to)) {
      return from;
    }
    // Part by part, since ['a, b'] prints as ['a', 'b'] does.
    if (from.kind().isContainer()
        && from.kind() == to.kind()
        && partNames(from).equals(partNames(to))) {
      List<Field> parts = new ArrayList<>();
      to.fields()
          .forEach(
              part ->
                  parts.add(new Field(part.name(), common(from.child(parts.size()), part.type()))));
      return new DataType(to.kind(), 0, 0, parts);
    }
    DataType both = Coercions.common(from, to);
    boolean related =
        from.kind().isNumeric()
            ? to.kind().isNumeric()
            : from.kind() == to.kind() && !from.kind().isNested();
    return both != null && related && from.kind() != TypeKind.VARCHAR ? both : DataType.VARCHAR;
  }

  private static List<String> partNames(DataType type) {
    return type.fields().stream().map(part -> Names.fold(part.name())).toList();
  }

  /** Whether a stored row that both states share may have two values in it. */
  boolean changedField() {
    return from != NONE && to != NONE && from != to;
  }
}
