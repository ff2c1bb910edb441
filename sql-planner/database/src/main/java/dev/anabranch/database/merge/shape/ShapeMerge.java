package dev.anabranch.database.merge.shape;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** Merges a table's columns, constraints, partitioning, order and properties, by their ids. */
public final class ShapeMerge {
  /**
   * A column's whole definition. It merges as a unit, so different changes on the two sides
   * conflict.
   */
  private record ColumnState(
      NestedField field,
      DataType type,
      @Nullable String defaultSql,
      @Nullable Sequence identity,
      TableDefinition.@Nullable Generated generated) {}

  private ShapeMerge() {}

  public static TableShape merge(TableShape base, TableShape ours, TableShape theirs) {
    if (base.equals(theirs) && base.equals(ours)) {
      return ours;
    }
    if (!base.key().equals(ours.key()) || !base.key().equals(theirs.key())) {
      if (ours.key().isEmpty()
          || !ours.key().equals(theirs.key())
          || !base.fieldIds().containsAll(ours.key())) {
        throw new Conflict("its primary key was changed");
      }
      // Both sides chose the same key, whatever they named it.
      return merge(withKeyOf(ours, base), ours, withKeyOf(ours, theirs));
    }
    ThreeWay<TableShape> shapes = new ThreeWay<>(base, ours, theirs);
    List<ColumnState> columns =
        ThreeWay.mergedByKey(
            shapes.map(ShapeMerge::columnsOf),
            column -> column.field().fieldId(),
            column -> "the column '" + column.field().name() + "'");
    TableShape merged =
        new TableShape(
            inOrder(columns.stream().map(ColumnState::field).toList(), base, ours, theirs),
            ThreeWay.mergedByKey(
                shapes.map(TableShape::partitioning),
                TableShape.Partition::fieldId,
                field -> "the partition field '" + field.name() + "'"),
            requireNonNull(shapes.map(TableShape::sortOrder).merged("the sort order")),
            ThreeWay.mergedByKey(
                shapes.map(TableShape::properties), (key, value) -> "the property '" + key + "'"),
            mergeDefinitions(shapes.map(TableShape::definition)));
    checkReferences(merged);
    merged = merged.withDefinition(merged.definition().retaining(merged.fieldIds()));
    checkNoColumnNarrows(ours, merged);
    checkNoNestedFieldDropped(ours, merged);
    checkNoNestedFieldDropped(theirs, merged);
    return merged;
  }

  /** The shape with the primary key of another. */
  private static TableShape withKeyOf(TableShape other, TableShape shape) {
    List<Constraint> constraints = new ArrayList<>(shape.definition().constraints());
    constraints.removeIf(Constraint.PrimaryKey.class::isInstance);
    other.definition().primaryKey().ifPresent(key -> constraints.add(0, key));
    return shape.withDefinition(shape.definition().withConstraints(constraints));
  }

  private static List<ColumnState> columnsOf(TableShape shape) {
    TableDefinition definition = shape.definition();
    return shape.columns().stream()
        .map(
            field ->
                new ColumnState(
                    field,
                    IcebergTypes.toSql(field, definition),
                    definition.defaults().get(field.fieldId()),
                    Optional.ofNullable(definition.identities().get(field.fieldId()))
                        .map(identity -> identity.withRestart(null))
                        .orElse(null),
                    definition.generated().get(field.fieldId())))
        .toList();
  }

  private static TableDefinition mergeDefinitions(ThreeWay<TableDefinition> sides) {
    return new TableDefinition(
        ThreeWay.mergedByKey(sides.map(TableDefinition::defaults), (id, sql) -> "a default"),
        ThreeWay.mergedByKey(sides.map(TableDefinition::lengths), (id, length) -> "a length"),
        ThreeWay.mergedByKey(sides.map(TableDefinition::subtypes), (id, type) -> "a column's type"),
        ThreeWay.mergedByKey(sides.map(TableDefinition::domains), (id, key) -> "a column's domain"),
        ThreeWay.mergedByKey(
            sides.map(TableDefinition::successors), (id, next) -> "a column's type"),
        mergeIdentities(sides.map(TableDefinition::identities)),
        ThreeWay.mergedByKey(
            sides.map(TableDefinition::generated), (id, sql) -> "a generated column"),
        ThreeWay.mergedByKey(
            sides.map(TableDefinition::merges), (id, rule) -> "a column's merge rule"),
        ThreeWay.mergedByKey(
            sides.map(definition -> definition.constraints()),
            constraint -> Names.fold(constraint.name()),
            constraint -> "the constraint '" + constraint.name() + "'"),
        sides.present().anyMatch(TableDefinition::unverified));
  }

  private static Map<Integer, Sequence> mergeIdentities(ThreeWay<Map<Integer, Sequence>> sides) {
    Map<Integer, Sequence> merged = new HashMap<>();
    for (int id : sides.present().flatMap(side -> side.keySet().stream()).distinct().toList()) {
      ThreeWay<Sequence> identity = sides.flatMap(side -> Optional.ofNullable(side.get(id)));
      Optional.ofNullable(Restarts.merged(identity, "an identity"))
          .ifPresent(kept -> merged.put(id, kept));
    }
    return merged;
  }

  /**
   * The merged column order: that of the side that reordered columns, or else ours. A column that
   * only the other side has goes before the column that follows it there.
   */
  private static List<NestedField> inOrder(
      List<NestedField> columns, TableShape base, TableShape ours, TableShape theirs) {
    boolean theirsLeads = moved(base, theirs) && !moved(base, ours);
    List<Integer> order = new ArrayList<>(idsOf(theirsLeads ? theirs : ours));
    List<Integer> others = idsOf(theirsLeads ? ours : theirs);
    for (int i = 0; i < others.size(); i++) {
      if (!order.contains(others.get(i))) {
        Optional<Integer> next = others.stream().skip(i).filter(order::contains).findFirst();
        order.add(next.map(order::indexOf).orElse(order.size()), others.get(i));
      }
    }
    return columns.stream().sorted(Comparator.comparing(c -> order.indexOf(c.fieldId()))).toList();
  }

  private static boolean moved(TableShape base, TableShape side) {
    List<Integer> before = idsOf(base);
    List<Integer> after = idsOf(side);
    return !before.stream()
        .filter(after::contains)
        .toList()
        .equals(after.stream().filter(before::contains).toList());
  }

  private static List<Integer> idsOf(TableShape shape) {
    return shape.columns().stream().map(NestedField::fieldId).toList();
  }

  private static void checkReferences(TableShape merged) {
    Set<Integer> ids = merged.fieldIds();
    for (Constraint constraint : merged.definition().constraints()) {
      if (!ids.containsAll(constraint.fieldIds())) {
        throw new Conflict("a column of the constraint '" + constraint.name() + "' was dropped");
      }
    }
    for (TableDefinition.Generated column : merged.definition().generated().values()) {
      if (!ids.containsAll(column.fieldIds())) {
        throw new Conflict("a column that a generated one reads was dropped");
      }
    }
    if (!merged.sortOrder().stream().allMatch(key -> ids.contains(key.sourceId()))) {
      throw new Conflict("a column of the sort order was dropped");
    }
  }

  /**
   * A merge may not narrow a column, as reverting a widening would: the target's files may hold
   * values that no longer fit.
   */
  private static void checkNoColumnNarrows(TableShape ours, TableShape merged) {
    Map<Integer, NestedField> after = TypeUtil.indexById(StructType.of(merged.columns()));
    for (NestedField field : TypeUtil.indexById(StructType.of(ours.columns())).values()) {
      NestedField kept = after.get(field.fieldId());
      if (kept != null && field.type().isPrimitiveType()) {
        DataType old = IcebergTypes.toSql(field, ours.definition());
        DataType type = IcebergTypes.toSql(kept, merged.definition());
        if (!IcebergTypes.holdsAllOf(type, old)) {
          throw new Conflict(
              "the column '%s' would narrow from %s to %s".formatted(kept.name(), old, type));
        }
      }
    }
  }

  /**
   * Refuses a merge that drops a field inside a struct. {@code DroppedColumns} would not notice
   * updates to that field.
   */
  private static void checkNoNestedFieldDropped(TableShape side, TableShape merged) {
    Set<Integer> kept = merged.fieldIds();
    for (NestedField column : side.columns()) {
      if (kept.contains(column.fieldId())
          && !kept.containsAll(TypeUtil.indexById(StructType.of(column)).keySet())) {
        throw new Conflict("one side dropped a field inside the column '" + column.name() + "'");
      }
    }
  }
}
