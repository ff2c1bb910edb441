package dev.anabranch.jdbc.console;

import dev.anabranch.jdbc.tool.ResultRows;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The tables, views and rows at a ref. */
final class Contents {
  /** Only a view has SQL. */
  record Relation(String schema, String name, @Nullable String sql) {}

  /**
   * The first rows, and the total count. That is null for a view with more rows, since counting
   * would run its whole query.
   */
  record Sample(Grid grid, @Nullable String count) {}

  private final WarehouseReader reader;

  Contents(WarehouseReader reader) {
    this.reader = reader;
  }

  List<Relation> relations(String ref) {
    return reader.stateAt(ref).entries(RelationEntry.class).stream()
        .map(
            entry ->
                new Relation(
                    entry.schema(), entry.name(), entry instanceof ViewEntry v ? v.sql() : null))
        .toList();
  }

  /**
   * The first rows, ordered by the column whose number is {@code sort}; descending if that is
   * negative.
   */
  Sample rows(RequestParameters request) {
    String hash = reader.hashOf(request.text("ref"));
    RelationEntry entry =
        reader.stateAt(hash).relation(request.text("schema"), request.text("name")).orElse(null);
    TableEntry table = entry instanceof TableEntry found ? found : null;
    TableColumns known = TableColumns.of(reader, table);
    String from = " FROM " + request.relation() + " AT COMMIT ?";
    int sort = request.number("sort", 0);
    String order = sort == 0 ? "" : " ORDER BY " + Math.abs(sort) + (sort < 0 ? " DESC" : "");
    Grid grid =
        reader.query(
            rows -> grid(rows, known, request.limit()),
            "SELECT *" + from + order + " LIMIT " + (request.limit() + 1),
            hash);
    if (!grid.more()) {
      return new Sample(grid, "" + grid.rows().size());
    }
    return new Sample(
        grid,
        table == null
            ? null
            : reader.query(
                rows -> rows.next() ? "" + rows.text(0) : "", "SELECT count(*)" + from, hash));
  }

  private static Grid grid(ResultRows rows, TableColumns known, int limit) {
    List<String> names = rows.labels();
    List<Grid.Column> columns =
        IntStream.range(0, names.size())
            .mapToObj(i -> Grid.column(rows, i, names.get(i), known.isKey(names.get(i)), null))
            .toList();
    List<Grid.Row> shown = new ArrayList<>();
    while (shown.size() < limit && rows.next()) {
      List<@Nullable String> cells = new ArrayList<>();
      for (int i = 0; i < names.size(); i++) {
        cells.add(rows.text(i));
      }
      shown.add(new Grid.Row("", List.of(new Grid.Version("", cells, List.of()))));
    }
    return new Grid(columns, shown, rows.next());
  }
}
