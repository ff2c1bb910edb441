package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.type.ColumnSpec;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The changes of {@code ALTER TABLE}. Each takes effect on the table at once and touches only
 * metadata: the caller checks or fills the rows where a change needs that.
 */
public final class TableAlteration {
  private static final int FIRST_PARTITION_FIELD_ID = 1000;
  private static final Pattern TRANSFORM =
      Pattern.compile("identity|year|month|day|hour|(bucket|truncate)\\[[1-9][0-9]{0,8}]");

  private final VersionedTable table;
  private final TableHome home;

  TableAlteration(VersionedTable table, TableHome home) {
    this.table = table;
    this.home = home;
  }

  /**
   * A field like this one, with the ids that adding it would give it. It is not added.
   *
   * @param struct the id of the struct that it is for, or null for a column
   */
  public NestedField reserve(NestedField like, @Nullable Integer struct, IntPredicate taken) {
    ColumnSpec column = ColumnSpec.of(like.name(), IcebergTypes.toSql(like.type()));
    return newField(table, home, struct == null ? "" : struct + ".", column, taken);
  }

  /** The partition field that the table has, had, or would get for this transform of a column. */
  public TableShape.Partition partitionField(String transform, NestedField column) {
    return table.specs().values().stream()
        .flatMap(spec -> TableShape.partitioningOf(spec).stream())
        .filter(applies(transform, column))
        .findAny()
        .orElseGet(() -> newPartitionField(transform, column));
  }

  /** Adds a last column. In the rows that the table already has, it is null. */
  public NestedField addColumn(ColumnSpec column) {
    NestedField field = newField(table, home, "", column, id -> false);
    TableShape shape = table.shape();
    table.reshape(
        shape
            .withColumns(plus(shape.columns(), field))
            .withDefinition(column.addTo(shape.definition(), field)));
    return field;
  }

  /** The same field added on two branches gets the same id. {@code place} tells namesakes apart. */
  static NestedField newField(
      VersionedTable table, TableHome home, String place, ColumnSpec column, IntPredicate taken) {
    AtomicInteger count = new AtomicInteger(1);
    Type pattern = IcebergTypes.toIceberg(column.type(), count::getAndIncrement);
    int lowest = table.operations().current().lastColumnId() + 1;
    String request = place + Names.quote(Names.fold(column.name())) + pattern;
    int id =
        table.isNew()
            ? lowest
            : home.fieldIds(request, count.get(), lowest, taken.or(table::hasOrDroppedField));
    return column.toField(
        id, IcebergTypes.toIceberg(column.type(), new AtomicInteger(id)::incrementAndGet));
  }

  /** Drops the column, and with it the constraints and indexes that name it. */
  public void dropColumn(String name) {
    NestedField column = table.column(name);
    TableShape shape = table.shape();
    TableShape rest = shape.withColumns(minus(shape.columns(), column::equals));
    table.reshape(
        rest.withSortOrder(minus(shape.sortOrder(), key -> key.sourceId() == column.fieldId()))
            .withDefinition(shape.definition().retaining(rest.fieldIds())));
  }

  public void renameColumn(String name, String newName) {
    table.reshape(replacing(NestedField.from(table.column(name)).withName(newName).build()));
  }

  /** For the fields within structs. */
  public StructAlteration within(List<String> path) {
    return new StructAlteration(table, home, path);
  }

  /** Widens a column: one of Iceberg's promotions, or a longer declared length. */
  public void changeType(String name, DataType type) {
    NestedField column = table.column(name);
    DataType old = IcebergTypes.toSql(column, table.definition());
    if (old.equals(type)) {
      return;
    }
    if (!IcebergTypes.holdsAllOf(type, old)) {
      throw SqlState.NOT_SUPPORTED.error(
          "The column '%s' of %s cannot change from %s to %s. Here a type can only widen: INT to BIGINT,"
              + " REAL to DOUBLE, more digits or a greater length.",
          column.name(), table.name(), old, type);
    }
    Type wider = IcebergTypes.toIceberg(type, new AtomicInteger()::incrementAndGet);
    NestedField changed = NestedField.from(column).ofType(wider).build();
    table.reshape(
        replacing(changed).withDefinition(IcebergTypes.declare(table.definition(), changed, type)));
  }

  public void setRequired(String name, boolean required) {
    NestedField column = table.column(name);
    if (!required && table.shape().key().contains(column.fieldId())) {
      throw SqlState.INVALID_DEFINITION.error(
          "The column '%s' is in the primary key of %s, and so is never null. Drop the key first.",
          column.name(), table.name());
    }
    table.reshape(replacing(required ? column.asRequired() : column.asOptional()));
  }

  /** Sets the text of a column's default; null removes it. */
  public void setDefault(String name, @Nullable String sql) {
    int id = table.column(name).fieldId();
    table.reshape(table.shape().withDefinition(table.definition().withDefault(id, sql)));
  }

  /** Puts the column after another, or first if that is null. */
  public void moveColumn(String name, @Nullable String after) {
    NestedField column = table.column(name);
    NestedField previous = after == null ? null : table.column(after);
    if (column.equals(previous)) {
      throw SqlState.INVALID_DEFINITION.error("The column '%s' cannot come after itself.", name);
    }
    List<NestedField> columns = new ArrayList<>(minus(table.schema().columns(), column::equals));
    columns.add(columns.indexOf(previous) + 1, column);
    table.reshape(table.shape().withColumns(columns));
  }

  private TableShape replacing(NestedField changed) {
    List<NestedField> columns = new ArrayList<>(table.schema().columns());
    columns.replaceAll(column -> column.fieldId() == changed.fieldId() ? changed : column);
    return table.shape().withColumns(columns);
  }

  /** Adds a constraint or an index. A primary key makes its columns {@code NOT NULL}. */
  public void addConstraint(Constraint constraint) {
    TableDefinition definition = table.definition().withConstraint(constraint);
    List<NestedField> columns = new ArrayList<>(table.schema().columns());
    if (constraint instanceof Constraint.PrimaryKey key) {
      columns.replaceAll(c -> key.fieldIds().contains(c.fieldId()) ? asKeyColumn(c) : c);
    }
    table.reshape(table.shape().withColumns(columns).withDefinition(definition));
  }

  private NestedField asKeyColumn(NestedField column) {
    requireKeyType(column);
    return column.asRequired();
  }

  public void requireKeyType(NestedField column) {
    DataType type = IcebergTypes.toSql(column.type());
    if (type.kind().isFloatingPoint() || type.kind().isNested()) {
      throw SqlState.INVALID_DEFINITION.error(
          "The column '%s' of %s cannot be in a primary key: its type is %s.",
          column.name(), table.name(), type);
    }
  }

  /** Fails if the table has none of this name. */
  public Constraint constraint(String name) {
    return table
        .definition()
        .constraint(name)
        .orElseThrow(
            () ->
                SqlState.UNKNOWN_OBJECT.error(
                    "The table %s has no constraint or index named '%s'. SHOW CREATE TABLE lists them.",
                    table.name(), name));
  }

  public void dropConstraint(String name) {
    String known = constraint(name).name();
    define(definition -> definition.withoutConstraint(known));
  }

  /** The transform is spelt as in Iceberg: {@code identity}, {@code day}, {@code bucket[16]}. */
  public void addPartitionField(String transform, String columnName) {
    NestedField column = table.column(columnName);
    if (!TRANSFORM.matcher(transform).matches()
        || !Transforms.fromString(transform).canTransform(column.type())) {
      throw SqlState.INVALID_DEFINITION.error(
          "The table %s cannot be partitioned by %s of '%s', whose type is %s.",
          table.name(), transform, column.name(), IcebergTypes.toSql(column.type()));
    }
    TableShape shape = table.shape();
    if (shape.partitioning().stream().anyMatch(applies(transform, column))) {
      throw SqlState.DUPLICATE_OBJECT.error(
          "The table %s is already partitioned by %s of '%s'.",
          table.name(), transform, column.name());
    }
    TableShape.Partition field = partitionField(transform, column);
    table.reshape(shape.withPartitioning(plus(shape.partitioning(), field)));
  }

  private TableShape.Partition newPartitionField(String transform, NestedField column) {
    int last = table.operations().current().lastAssignedPartitionId();
    int lowest = Math.max(FIRST_PARTITION_FIELD_ID, last + 1);
    int shared =
        table.isNew() ? lowest : home.partitionFieldId(column.fieldId(), transform, lowest);
    List<PartitionField> known =
        table.specs().values().stream().flatMap(spec -> spec.fields().stream()).toList();
    // On Nessie, another engine may have given that id to something else on this branch.
    int id = known.stream().anyMatch(field -> field.fieldId() == shared) ? lowest : shared;
    String name = column.name();
    if (!transform.equals("identity")) {
      name += "_" + transform.replace("truncate", "trunc").replace('[', '_').replace("]", "");
    }
    List<String> taken = known.stream().map(PartitionField::name).toList();
    return new TableShape.Partition(
        id, column.fieldId(), transform, taken.contains(name) ? name + "_" + id : name);
  }

  public void dropPartitionField(String transform, String columnName) {
    NestedField column = table.column(columnName);
    TableShape shape = table.shape();
    List<TableShape.Partition> rest = minus(shape.partitioning(), applies(transform, column));
    if (rest.size() == shape.partitioning().size()) {
      throw SqlState.UNKNOWN_OBJECT.error(
          "The table %s is not partitioned by %s of '%s'. SHOW CREATE TABLE shows its partitioning.",
          table.name(), transform, column.name());
    }
    table.reshape(shape.withPartitioning(rest));
  }

  private static Predicate<TableShape.Partition> applies(String transform, NestedField column) {
    return field -> field.sourceId() == column.fieldId() && field.transform().equals(transform);
  }

  public void setSortOrder(List<TableShape.Sort> keys) {
    table.reshape(table.shape().withSortOrder(keys));
  }

  public void setProperties(Map<String, String> properties) {
    TableSettings.checkColumns(properties.keySet(), table.schema());
    Map<String, String> changed =
        home.isVersioned()
            ? TableSettings.with(table.shape().properties(), properties)
            : TableSettings.unversionedWith(table.shape().properties(), properties);
    table.reshape(table.shape().withProperties(changed));
  }

  public void removeProperties(Set<String> keys) {
    Map<String, String> changed = new HashMap<>(table.shape().properties());
    changed.keySet().removeAll(keys);
    if (home.isVersioned()) {
      TableSettings.DEFAULTS.forEach(changed::putIfAbsent);
    }
    table.reshape(table.shape().withProperties(changed));
  }

  private static <T> List<T> plus(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }

  private static <T> List<T> minus(List<T> list, Predicate<T> unwanted) {
    return list.stream().filter(unwanted.negate()).toList();
  }

  /** Changes what only our own definition of the table holds. */
  public void define(UnaryOperator<TableDefinition> change) {
    table.reshape(table.shape().withDefinition(change.apply(table.definition())));
  }
}
