package dev.anabranch.storage.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.TableFolder;
import dev.anabranch.storage.iceberg.stream.SinkMarkers;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** A table's structure, without its name and rows, as a value that can be compared and merged. */
public record TableShape(
    List<NestedField> columns,
    List<Partition> partitioning,
    List<Sort> sortOrder,
    Map<String, String> properties,
    TableDefinition definition) {
  private static final int FORMAT_VERSION = 2;

  /** A partition field, under the names that Iceberg's JSON gives its parts. */
  public record Partition(
      @JsonProperty("field-id") int fieldId,
      @JsonProperty("source-id") int sourceId,
      String transform,
      String name) {}

  /** A field of the sort order. The transform is spelt as in Iceberg: {@code identity}. */
  public record Sort(int sourceId, String transform, boolean descending, boolean nullsFirst) {}

  record SpecJson(@JsonProperty("spec-id") int specId, List<Partition> fields) {}

  static TableShape of(TableMetadata metadata, TableDefinition definition) {
    List<Sort> order = new ArrayList<>();
    for (SortField field : metadata.sortOrder().fields()) {
      boolean descending = field.direction() == SortDirection.DESC;
      boolean nullsFirst = field.nullOrder() == NullOrder.NULLS_FIRST;
      order.add(new Sort(field.sourceId(), field.transform().toString(), descending, nullsFirst));
    }
    return new TableShape(
        metadata.schema().columns(),
        partitioningOf(metadata.spec()),
        order,
        propertiesOf(metadata),
        definition);
  }

  /** The table's properties, without those that the warehouse maintains for other engines. */
  public static Map<String, String> propertiesOf(TableMetadata metadata) {
    Map<String, String> properties = new HashMap<>(metadata.properties());
    properties.entrySet().removeIf(one -> TableFolder.isWritePath(one.getKey(), one.getValue()));
    properties.remove(SinkMarkers.PROPERTY);
    return properties;
  }

  /** The spec's fields without the spec id, which is local to a branch. */
  public static List<Partition> partitioningOf(PartitionSpec spec) {
    return spec.fields().stream()
        .map(f -> new Partition(f.fieldId(), f.sourceId(), f.transform().toString(), f.name()))
        .toList();
  }

  public TableShape withColumns(List<NestedField> changed) {
    return new TableShape(changed, partitioning, sortOrder, properties, definition);
  }

  public TableShape withPartitioning(List<Partition> changed) {
    return new TableShape(columns, changed, sortOrder, properties, definition);
  }

  public TableShape withSortOrder(List<Sort> changed) {
    return new TableShape(columns, partitioning, changed, properties, definition);
  }

  public TableShape withProperties(Map<String, String> changed) {
    return new TableShape(columns, partitioning, sortOrder, changed, definition);
  }

  public TableShape withDefinition(TableDefinition changed) {
    return new TableShape(columns, partitioning, sortOrder, properties, changed);
  }

  /** The properties, without those that every new table is given. */
  public Map<String, String> chosenProperties() {
    Map<String, String> chosen = new HashMap<>(properties);
    chosen.entrySet().removeAll(TableSettings.DEFAULTS.entrySet());
    return chosen;
  }

  /** The primary key's field ids, in order; none if there is no key. */
  public List<Integer> key() {
    return definition.primaryKey().map(Constraint::fieldIds).orElse(List.of());
  }

  /** The ids of the columns and of all their parts. */
  public Set<Integer> fieldIds() {
    return TypeUtil.indexById(Types.StructType.of(columns)).keySet();
  }

  /** The field id of each column, by its name. */
  public Map<String, Integer> columnIds() {
    return columns.stream().collect(Collectors.toMap(NestedField::name, NestedField::fieldId));
  }

  public Schema schema() {
    return new Schema(columns, Set.copyOf(key()));
  }

  TableMetadata toNewMetadata(String id, String location, String table) {
    checkColumns(table);
    return build(
        TableMetadata.buildFromEmpty(FORMAT_VERSION).assignUUID(id).setLocation(location),
        0,
        table);
  }

  TableMetadata applyTo(TableMetadata base, String table) {
    checkColumns(table);
    TableShape next =
        withProperties(
            TableSettings.followingColumns(properties, base.schema(), new Schema(columns)));
    Set<String> removed = new HashSet<>(propertiesOf(base).keySet());
    removed.removeAll(next.properties.keySet());
    return next.build(
        TableMetadata.buildFrom(PartitionNames.clearOf(new Schema(columns), base))
            .removeProperties(removed),
        base.lastColumnId(),
        table);
  }

  private TableMetadata build(TableMetadata.Builder builder, int lastColumnId, String table) {
    try {
      Schema schema = schema();
      PartitionSpec spec = specOf(partitioning, schema);
      PartitionNames.requireDistinct(spec);
      return builder
          .setCurrentSchema(schema, Math.max(lastColumnId, schema.highestFieldId()))
          .setDefaultPartitionSpec(spec)
          .setDefaultSortOrder(orderOver(schema))
          .setProperties(properties)
          .build();
    } catch (IllegalArgumentException | ValidationException e) {
      throw SqlState.INVALID_DEFINITION.error(
          e, "The table %s cannot be defined so: %s.", table, String.valueOf(e.getMessage()));
    }
  }

  void checkColumns(String table) {
    if (columns.isEmpty()) {
      throw SqlState.INVALID_DEFINITION.error("The table %s needs at least one column.", table);
    }
    if (columns.size() > Tables.MAX_COLUMNS) {
      throw SqlState.TOO_MANY_COLUMNS.error(
          "The table %s would have %d columns, and the limit is %d.",
          table, columns.size(), Tables.MAX_COLUMNS);
    }
    Set<String> names = new HashSet<>();
    for (NestedField column : columns) {
      if (!names.add(Names.fold(column.name()))) {
        throw SqlState.DUPLICATE_COLUMN.error(
            "The table %s already has a column '%s'. Choose another name.", table, column.name());
      }
      IcebergTypes.checkNesting(column);
    }
  }

  /** Builds the spec through JSON, Iceberg's only public way to choose partition field ids. */
  static PartitionSpec specOf(List<Partition> fields, Schema schema) {
    if (fields.isEmpty()) {
      return PartitionSpec.builderFor(schema).build();
    }
    List<Partition> named = fields.stream().map(f -> PartitionNames.clearOf(schema, f)).toList();
    return PartitionSpecParser.fromJson(
        schema, new String(Json.write(new SpecJson(0, named)), UTF_8));
  }

  private SortOrder orderOver(Schema schema) {
    SortOrder.Builder order = SortOrder.builderFor(schema);
    for (Sort key : sortOrder) {
      String column = schema.findColumnName(key.sourceId());
      order.sortBy(
          Expressions.transform(column, Transforms.fromString(key.transform())),
          key.descending() ? SortDirection.DESC : SortDirection.ASC,
          key.nullsFirst() ? NullOrder.NULLS_FIRST : NullOrder.NULLS_LAST);
    }
    return order.build();
  }
}
