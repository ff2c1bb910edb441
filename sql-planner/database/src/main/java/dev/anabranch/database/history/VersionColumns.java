package dev.anabranch.database.history;

import dev.anabranch.database.diff.ComparedColumn;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.lineage.ColumnLineage;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The columns of a run of versions, and which of the newest version's columns they have become.
 * Versions with the same columns share one object, so identity tells where the columns change.
 */
final class VersionColumns {
  static final int NONE = -1;

  private final Schema schema;
  private final List<Field> fields;
  private final List<Integer> key;

  /** For each column of the newest version, its position here. */
  private final int[] shown;

  private VersionColumns(VersionedTable table, Schema schema, List<Field> fields, int[] shown) {
    this.schema = schema;
    this.fields = fields;
    this.shown = shown;
    this.key = table.shape().key().stream().map(this::positionOf).toList();
  }

  static VersionColumns ofNewest(VersionedTable table) {
    return new VersionColumns(
        table,
        table.schema(),
        table.columns(),
        IntStream.range(0, table.columns().size()).toArray());
  }

  /** Those of the version before {@code later}, whose columns these are. */
  VersionColumns before(VersionedTable earlier, VersionedTable later) {
    boolean sameTable = earlier.entry().id().equals(later.entry().id());
    if (earlier.schema().sameSchema(later.schema())
        && earlier.definition().equals(later.definition())
        && (sameTable || schema.asStruct().equals(later.schema().asStruct()))) {
      return this;
    }
    Map<Integer, Integer> pairs = ColumnLineage.pairs(earlier, later);
    List<NestedField> columns = new ArrayList<>(earlier.schema().columns());
    List<Field> types = new ArrayList<>(earlier.columns());
    int[] became = new int[fields.size()];
    Arrays.fill(became, NONE);
    for (int i = 0; i < columns.size(); i++) {
      NestedField column = columns.get(i);
      int successor = positionOf(pairs.getOrDefault(column.fieldId(), NONE));
      if (successor == NONE) {
        continue;
      }
      became[successor] = i;
      NestedField next = schema.columns().get(successor);
      // A struct is read in its newest type, so that its fields pair by id.
      if (sameTable && next.fieldId() == column.fieldId() && readsAs(column.type(), next.type())) {
        columns.set(i, NestedField.from(column).ofType(next.type()).build());
        types.set(i, new Field(column.name(), fields.get(successor).type()));
      }
    }
    return new VersionColumns(
        earlier,
        columns.equals(earlier.schema().columns())
            ? earlier.schema()
            : new Schema(columns, earlier.schema().identifierFieldIds()),
        types,
        Arrays.stream(shown).map(position -> position == NONE ? NONE : became[position]).toArray());
  }

  private static boolean readsAs(Type stored, Type wanted) {
    if (stored.isPrimitiveType() || stored.typeId() != wanted.typeId()) {
      return false;
    }
    return wanted.asNestedType().fields().stream()
        .allMatch(
            part -> {
              NestedField old = stored.asNestedType().field(part.fieldId());
              return old == null
                  || (part.type().isPrimitiveType()
                      ? TypeUtil.isPromotionAllowed(old.type(), part.type().asPrimitiveType())
                      : readsAs(old.type(), part.type()));
            });
  }

  /** The newest version's columns, each in a type that holds its values in all these versions. */
  static List<Field> widen(List<Field> newest, Stream<VersionColumns> versions) {
    List<Field> widest = new ArrayList<>(newest);
    for (VersionColumns version : versions.distinct().toList()) {
      for (int column = 0; column < widest.size(); column++) {
        Field field = widest.get(column);
        if (version.shown[column] != NONE) {
          DataType stored = version.fields.get(version.shown[column]).type();
          widest.set(column, new Field(field.name(), ComparedColumn.common(stored, field.type())));
        }
      }
    }
    return widest;
  }

  int positionOf(int fieldId) {
    List<NestedField> columns = schema.columns();
    return IntStream.range(0, columns.size())
        .filter(i -> columns.get(i).fieldId() == fieldId)
        .findFirst()
        .orElse(NONE);
  }

  Schema schema() {
    return schema;
  }

  List<Field> fields() {
    return fields;
  }

  /** The positions of the primary key's columns. */
  List<Integer> key() {
    return key;
  }

  /** The position here of a column of the newest version, or {@link #NONE}. */
  int shown(int column) {
    return shown[column];
  }

  int shownCount() {
    return shown.length;
  }

  /** Those of the newest version's columns that are in the key here. */
  Set<Integer> shownKey() {
    return IntStream.range(0, shown.length)
        .filter(column -> key.contains(shown[column]))
        .boxed()
        .collect(Collectors.toSet());
  }

  boolean showsAs(VersionColumns other) {
    return Arrays.equals(shown, other.shown);
  }

  /** The stored columns as the newest version's, in these types. */
  List<Expr> values(List<Column> stored, List<Field> types) {
    return IntStream.range(0, shown.length)
        .mapToObj(
            column -> {
              DataType type = types.get(column).type();
              return shown[column] == NONE
                  ? Exprs.nullOf(type)
                  : Exprs.cast(stored.get(shown[column]), type);
            })
        .toList();
  }
}
