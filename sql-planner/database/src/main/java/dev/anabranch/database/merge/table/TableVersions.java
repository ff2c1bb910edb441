package dev.anabranch.database.merge.table;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.merge.shape.ShapeMerge;
import dev.anabranch.database.merge.shape.ThreeWay;
import dev.anabranch.engine.rowmerge.RowMultiset;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/** The three versions of a table that both sides changed and kept. */
public record TableVersions(VersionedTable base, VersionedTable ours, VersionedTable theirs) {
  public static TableVersions load(ThreeWay<CatalogEntry> entries, Tables tables) {
    ThreeWay<VersionedTable> loaded = entries.map(entry -> tables.load((TableEntry) entry));
    return new TableVersions(
        requireNonNull(loaded.base()),
        requireNonNull(loaded.ours()),
        requireNonNull(loaded.theirs()));
  }

  public TableVersions swapped() {
    return new TableVersions(base, /* ours= */ theirs, /* theirs= */ ours);
  }

  TableShape mergedShape() {
    return mergedShape(false);
  }

  /**
   * With {@code ignoringKeys}, the result has no primary key, and the versions may differ in
   * theirs.
   */
  public TableShape mergedShape(boolean ignoringKeys) {
    UnaryOperator<TableShape> shapes =
        shape ->
            ignoringKeys
                ? shape.withDefinition(shape.definition().withConstraints(List.of()))
                : shape;
    return ShapeMerge.merge(
        shapes.apply(base.shape()), shapes.apply(ours.shape()), shapes.apply(theirs.shape()));
  }

  ThreeWay<TableEntry> entries() {
    return new ThreeWay<>(base.entry(), ours.entry(), theirs.entry());
  }

  /** The columns, each in a type that holds its values in all three versions. */
  public List<NestedField> widest(List<NestedField> columns) {
    return columns.stream().map(c -> widen(widen(widen(c, base), ours), theirs)).toList();
  }

  private static NestedField widen(NestedField column, VersionedTable version) {
    Type type = version.schema().findType(column.fieldId());
    return type != null
            && type.isPrimitiveType()
            && TypeUtil.isPromotionAllowed(column.type(), type.asPrimitiveType())
        ? NestedField.from(column).ofType(type).build()
        : column;
  }

  /** The position in {@code columns} of each field id of the key. */
  static List<Integer> positions(List<Integer> key, List<NestedField> columns) {
    return TableRows.positions(columns, key);
  }

  /** Whether two states differ in nothing but the files that hold their rows. */
  public static boolean alike(VersionedTable left, VersionedTable right, QueryContext context) {
    if (!sameDefinition(left, right) || !left.entry().loads().equals(right.entry().loads())) {
      return false;
    }
    TableDelta delta =
        TableSnapshot.of(left).deltaTo(TableSnapshot.of(right), left.schema().columns(), context);
    double removed = delta.removed().estimatedRows();
    return removed == delta.added().estimatedRows()
        && (removed == 0
            || !MergeQueries.hasRows(
                RowMultiset.net(delta.removed(), delta.added()).plan(), context));
  }

  public static boolean sameDefinition(VersionedTable left, VersionedTable right) {
    return left.name().equals(right.name())
        && left.entry().droppedFieldIds().equals(right.entry().droppedFieldIds())
        && declared(left).equals(declared(right));
  }

  /** The table's definition, ignoring whether another engine has written unverified rows. */
  private static TableShape declared(VersionedTable table) {
    return table.shape().withDefinition(table.definition().unverifiedIfConstrained());
  }
}
