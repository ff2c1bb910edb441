package dev.anabranch.database.resolve;

import dev.anabranch.compiler.validate.Relation;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.ids.Counters;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Presents a table to the binder. */
public final class TableRelations {
  private TableRelations() {}

  /** {@code name} is the table's present entry, which may be newer than {@code table}. */
  public static Relation.Table of(
      String catalog,
      TableEntry name,
      VersionedTable table,
      TableContents contents,
      ScanCache cache) {
    Schema schema = table.schema();
    List<Types.NestedField> columns = schema.columns();
    RowSource source =
        new TableSource(name.displayName(), table, contents, schema, table.columns(), cache);
    return new Relation.Table(
        catalog,
        name.schema(),
        name.name(),
        source,
        TableSource.HIDDEN_FIELDS.size(),
        positions(columns, Types.NestedField::isRequired),
        positions(columns, column -> schema.identifierFieldIds().contains(column.fieldId())),
        positions(columns, column -> name.definition().identities().containsKey(column.fieldId())));
  }

  /** A sequence, as a table of one row. */
  static Relation.Table of(String catalog, NamedSequence sequence, Counters warehouse) {
    Sequence.Position position =
        sequence.counters(warehouse).position(sequence.counterKey(), sequence.sequence());
    RowSource row =
        BatchSource.ofRows(
            sequence.place().toString(),
            List.of(
                new Field("last_value", DataType.BIGINT), new Field("is_called", DataType.BOOLEAN)),
            List.of(List.<Object>of(position.value(), position.called())));
    return new Relation.Table(
        catalog,
        sequence.place().schema(),
        sequence.place().name(),
        row,
        0,
        Set.of(0, 1),
        Set.of(),
        Set.of());
  }

  /** The present rows of a table whose columns are known. */
  static RowSource rowsOf(String name, VersionedTable table, List<Field> columns, ScanCache cache) {
    return new TableSource(name, table, table.contents(), table.schema(), columns, cache);
  }

  private static Set<Integer> positions(
      List<Types.NestedField> columns, Predicate<Types.NestedField> wanted) {
    return IntStream.range(0, columns.size())
        .filter(i -> wanted.test(columns.get(i)))
        .boxed()
        .collect(Collectors.toUnmodifiableSet());
  }
}
