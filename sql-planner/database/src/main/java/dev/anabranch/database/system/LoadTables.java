package dev.anabranch.database.system;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.metadata.Loads;
import dev.anabranch.storage.metadata.PipeEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Micros;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The system tables of loads and pipes. */
final class LoadTables {
  private record Row(TableEntry table, String source, Load load) {}

  private LoadTables() {}

  static RowSource loads(Tables tables, CatalogState state) {
    return new Listing<Row>("sys.loads")
        .text("table_schema", row -> row.table().schema())
        .text("table_name", row -> row.table().name())
        .text("source", Row::source)
        .text("kind", row -> row.load().kind())
        .text("mark", row -> row.load().mark())
        .column("rows_loaded", DataType.BIGINT, row -> row.load().rows())
        .column("errors_seen", DataType.BIGINT, row -> row.load().errors())
        .column("loaded_at", DataType.TIMESTAMPTZ, row -> Micros.toInstant(row.load().time()))
        .streaming(
            () ->
                state.entries(TableEntry.class).stream()
                    .filter(table -> !table.loads().equals(Loads.NONE))
                    .flatMap(table -> rowsOf(tables.load(table))));
  }

  private static Stream<Row> rowsOf(VersionedTable table) {
    return new TreeMap<>(table.loads())
        .entrySet().stream().map(load -> new Row(table.entry(), load.getKey(), load.getValue()));
  }

  static RowSource pipes(CatalogState state) {
    return new Listing<PipeEntry>("sys.pipes")
        .text("name", PipeEntry::name)
        .text("definition", PipeEntry::sql)
        .of(state.entries(PipeEntry.class));
  }
}
