package dev.anabranch.database.merge.rebuild;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.NestedTypes;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Gives the fields of one table the ids that they have in another, which is said to survive it. */
final class FieldNumbers {
  private final Map<Integer, Integer> ids = new HashMap<>();
  private final VersionedTable table;

  FieldNumbers(VersionedTable table) {
    this.table = table;
  }

  Map<Integer, Integer> ids() {
    return ids;
  }

  /** Takes over what is known of another version of the same table. */
  FieldNumbers following(FieldNumbers other) {
    ids.putAll(other.ids);
    ids.keySet().retainAll(table.shape().fieldIds());
    return this;
  }

  /** Pairs what is left by name. The other columns have the survivor's ids. */
  FieldNumbers pairing(List<NestedField> others) {
    pair(table.schema().columns(), others);
    return this;
  }

  /** The same, and then by the names that either table's columns had before. */
  FieldNumbers pairing(VersionedTable survivor) {
    pairing(survivor.schema().columns());
    earlierColumns(survivor).forEach(this::pairing);
    earlierColumns(table).forEach(columns -> pair(columns, survivor.schema().columns()));
    return this;
  }

  private static Stream<List<NestedField>> earlierColumns(VersionedTable version) {
    Schema now = version.schema();
    return new TreeMap<>(version.schemas())
        .values().stream()
            .map(
                schema ->
                    schema.columns().stream()
                        .filter(column -> now.findField(column.fieldId()) != null)
                        .map(
                            column ->
                                NestedField.from(now.findField(column.fieldId()))
                                    .withName(column.name())
                                    .build())
                        .toList());
  }

  private void pair(List<NestedField> own, List<NestedField> others) {
    Set<Integer> taken = new HashSet<>(ids.values());
    Map<Integer, NestedField> byId = new HashMap<>();
    Map<String, NestedField> byName = new HashMap<>();
    for (NestedField other : others) {
      byId.put(other.fieldId(), other);
      if (!taken.contains(other.fieldId())) {
        byName.put(Names.fold(other.name()), other);
      }
    }
    for (NestedField field : own) {
      Integer known = ids.get(field.fieldId());
      NestedField other = known == null ? byName.get(Names.fold(field.name())) : byId.get(known);
      if (other != null && compatible(field.type(), other.type())) {
        ids.put(field.fieldId(), other.fieldId());
        pair(partsOf(field.type()), partsOf(other.type()));
      }
    }
  }

  /** Whether one field can be read as both types. */
  static boolean compatible(Type one, Type other) {
    if (one.isPrimitiveType() && other.isPrimitiveType()) {
      return TypeUtil.isPromotionAllowed(one, other.asPrimitiveType())
          || TypeUtil.isPromotionAllowed(other, one.asPrimitiveType());
    }
    return one.typeId() == other.typeId()
        && partsOf(one).stream()
            .allMatch(
                part ->
                    partsOf(other).stream()
                        .noneMatch(
                            namesake ->
                                Names.same(part.name(), namesake.name())
                                    && !compatible(part.type(), namesake.type())));
  }

  private static List<NestedField> partsOf(Type type) {
    return type.isNestedType() ? type.asNestedType().fields() : List.of();
  }

  /**
   * The table's shape in the survivor's terms. Fields that are still unpaired get new ids of the
   * survivor's, which none of {@code taken} is among.
   */
  TableShape translate(VersionedTable survivor, Set<Integer> taken) {
    reserve(table.schema().columns(), null, survivor, taken);
    TableShape own = table.shape();
    List<NestedField> columns = renumbered(own.columns());
    Schema schema = new Schema(columns);
    Map<String, String> properties = new HashMap<>(own.properties());
    // A name mapping lists field ids, and concerns only the files of its own table.
    properties.compute(
        TableProperties.DEFAULT_NAME_MAPPING, (key, old) -> survivor.properties().get(key));
    return new TableShape(
        columns,
        own.partitioning().stream()
            .filter(field -> ids.containsKey(field.sourceId()))
            .map(
                field ->
                    survivor
                        .alter()
                        .partitionField(
                            field.transform(), schema.findField(idOf(field.sourceId()))))
            .toList(),
        own.sortOrder().stream()
            .map(
                key ->
                    new TableShape.Sort(
                        idOf(key.sourceId()), key.transform(), key.descending(), key.nullsFirst()))
            .toList(),
        properties,
        inTermsOf(
            survivor.definition(),
            own.definition().retaining(own.fieldIds()).renumbered(this::idOf)));
  }

  private void reserve(
      List<NestedField> fields,
      @Nullable Integer struct,
      VersionedTable survivor,
      Set<Integer> taken) {
    for (NestedField field : fields) {
      if (!ids.containsKey(field.fieldId())) {
        NestedField fresh =
            survivor
                .alter()
                .reserve(field, struct, id -> taken.contains(id) || ids.containsValue(id));
        pair(List.of(field), List.of(fresh));
      }
      reserve(partsOf(field.type()), idOf(field.fieldId()), survivor, taken);
    }
  }

  private int idOf(int own) {
    return requireNonNull(ids.get(own));
  }

  private List<NestedField> renumbered(List<NestedField> fields) {
    List<NestedField> moved = new ArrayList<>();
    for (NestedField field : fields) {
      Type type = field.type();
      moved.add(
          NestedField.from(field)
              .withId(idOf(field.fieldId()))
              .ofType(
                  type.isNestedType()
                      ? NestedTypes.withParts(type, renumbered(partsOf(type)))
                      : type)
              .build());
    }
    return moved;
  }

  /**
   * Takes from the survivor what differs only because the tables are two: names, ids and counters.
   */
  private static TableDefinition inTermsOf(TableDefinition survivor, TableDefinition own) {
    List<Constraint> unused = new ArrayList<>(survivor.constraints());
    List<Constraint> constraints = new ArrayList<>();
    for (Constraint rule : own.constraints()) {
      Optional<Constraint> same =
          unused.stream().filter(other -> anonymous(other).equals(anonymous(rule))).findFirst();
      same.ifPresent(unused::remove);
      constraints.add(same.orElse(rule));
    }
    constraints.sort(Comparator.comparing(rule -> survivor.constraints().indexOf(rule)));
    TableDefinition definition = own.withConstraints(constraints);
    for (Map.Entry<Integer, Sequence> identity : own.identities().entrySet()) {
      Sequence other = survivor.identities().get(identity.getKey());
      boolean same = other != null && other.copy().equals(identity.getValue().copy());
      definition =
          definition.withIdentity(
              identity.getKey(),
              same
                  ? other
                  : identity.getValue().withRestart(other == null ? null : other.restart()));
    }
    return definition;
  }

  private static Constraint anonymous(Constraint rule) {
    Constraint unnamed = rule.copy("", id -> id);
    return unnamed instanceof Constraint.ForeignKey key ? key.with(null, key.rules()) : unnamed;
  }
}
