package dev.anabranch.ingest.sync;

import dev.anabranch.compiler.syntax.Loading;
import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.ingest.database.SourceColumn;
import dev.anabranch.ingest.database.SourceTable;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.ColumnSpec;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.write.Rewrites;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The columns and the primary key that a target table needs for a given source table and sync mode.
 */
final class SyncTargetShape {
  static final List<Field> CHANGE_FIELDS =
      List.of(new Field("_op", DataType.VARCHAR), new Field("_position", DataType.VARCHAR));

  private final SourceTable source;
  private final Loading.Sync sync;
  private final List<Field> fields = new ArrayList<>();

  SyncTargetShape(SourceTable source, Loading.Sync sync) {
    this.source = source;
    this.sync = sync;
    source.columns().forEach(column -> fields.add(new Field(column.name(), column.type())));
    if (sync.cdc() && sync.mode() == Loading.Mode.INCREMENTAL_APPEND) {
      fields.addAll(CHANGE_FIELDS);
    }
    Set<String> names = new HashSet<>();
    for (Field field :
        Stream.concat(TableSource.HIDDEN_FIELDS.stream(), fields.stream()).toList()) {
      if (!names.add(Names.fold(field.name()))) {
        throw SqlState.DUPLICATE_COLUMN.error(
            "The column '%s' of %s has a name that is taken, in one case or another. Load a view that renames it.",
            field.name(), source);
      }
    }
  }

  /** The source's columns, and then those that describe an appended change. */
  List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  VersionedTable create(StatementContext context, ResolvedName place) {
    List<ColumnSpec> columns =
        fields.stream().map(field -> ColumnSpec.of(field.name(), field.type())).toList();
    VersionedTable table = context.draftTable(place, columns);
    boolean keyed =
        sync.mode() == Loading.Mode.INCREMENTAL_DEDUPED
            || (sync.mode() == Loading.Mode.FULL_OVERWRITE
                && source.key().stream().allMatch(this::canBeKey));
    if (keyed && !source.key().isEmpty()) {
      List<Integer> ids = source.key().stream().map(name -> table.column(name).fieldId()).toList();
      table.alter().addConstraint(new Constraint.PrimaryKey(place.name() + "_pkey", ids));
    }
    return table;
  }

  private boolean canBeKey(String column) {
    TypeKind kind = source.column(column).orElseThrow().type().kind();
    return !kind.isFloatingPoint() && !kind.isNested();
  }

  /**
   * Why the table no longer matches its source, if it does not. A column that the source lacks is
   * allowed if it has a default or is an identity.
   */
  Optional<String> mismatch(VersionedTable table) {
    for (Field field : table.columns()) {
      int id = table.column(field.name()).fieldId();
      Optional<SourceColumn> column = source.column(field.name());
      if (column.isPresent() && !column.get().fitsIn(field.type())) {
        return Optional.of(
            "The column '%s' is %s in %s, and %s in %s."
                .formatted(field.name(), column.get().type(), source, field.type(), table.name()));
      } else if (names().stream().noneMatch(name -> Names.same(name, field.name()))
          && !table.definition().defaults().containsKey(id)
          && !table.definition().identities().containsKey(id)
          && !table.definition().generated().containsKey(id)) {
        return Optional.of(
            "The column '%s' of %s is not in %s: it was dropped or renamed there."
                .formatted(field.name(), table.name(), source));
      }
    }
    if (sync.cdc() && sync.mode() == Loading.Mode.INCREMENTAL_DEDUPED && !hasSourceKey(table)) {
      return Optional.of(
          "The primary key of %s is %s, and that of %s is %s."
              .formatted(source, source.key(), table.name(), keyOf(table)));
    }
    return Optional.empty();
  }

  /** Adds the columns that the table lacks, and returns whether there were any. */
  boolean addNewColumns(VersionedTable table, StatementContext context) {
    List<String> present = table.columns().stream().map(field -> Names.fold(field.name())).toList();
    List<Field> added =
        fields.stream().filter(field -> !present.contains(Names.fold(field.name()))).toList();
    if (!added.isEmpty()) {
      Rewrites.settle(table, WritePlans.resources(context));
    }
    added.forEach(field -> table.alter().addColumn(ColumnSpec.of(field.name(), field.type())));
    return !added.isEmpty();
  }

  static List<String> keyOf(VersionedTable table) {
    return table.shape().key().stream().map(table.schema()::findColumnName).toList();
  }

  boolean hasSourceKey(VersionedTable table) {
    return Set.copyOf(keyOf(table).stream().map(Names::fold).toList())
        .equals(Set.copyOf(source.key().stream().map(Names::fold).toList()));
  }
}
