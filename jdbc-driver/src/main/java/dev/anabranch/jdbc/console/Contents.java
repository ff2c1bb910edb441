package dev.anabranch.jdbc.console;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.anabranch.jdbc.review.CellText;
import dev.anabranch.jdbc.review.Grid;
import dev.anabranch.jdbc.review.WarehouseReader;
import dev.anabranch.jdbc.tool.ResultRows;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import java.util.List;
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
                    entry.schema(),
                    entry.name(),
                    entry instanceof ViewEntry v ? v.displaySql() : null))
        .toList();
  }

  /** The first rows, ordered by the column that {@code sort} names, if there is one. */
  Sample rows(RequestParameters request) {
    String hash = reader.readable(request.text("ref")).hash().hex();
    RelationEntry entry =
        reader.stateAt(hash).relation(request.text("schema"), request.text("name")).orElse(null);
    TableEntry table = entry instanceof TableEntry found ? found : null;
    List<String> key = table == null ? List.of() : reader.keyOf(table);
    List<Grid.Origin> origins =
        table == null
            ? List.of()
            : List.of(new Grid.Origin("", hash, table.schema(), table.name()));
    String from = " FROM " + request.relation() + " AT COMMIT ?";
    String order =
        request
            .optional("sort")
            .map(
                sort ->
                    order(
                        reader.query(ResultRows::labels, "SELECT *" + from + " LIMIT 0", hash),
                        sort,
                        request.optional("descending").isPresent(),
                        key))
            .orElse("");
    Grid grid =
        reader.query(
            rows -> grid(rows, key, request.limit(), origins),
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

  /** The key breaks ties, so that asking for more rows does not shuffle the first. */
  private static String order(
      List<String> columns, String sort, boolean descending, List<String> key) {
    return columns.contains(sort)
        ? " ORDER BY "
            + (columns.indexOf(sort) + 1)
            + (descending ? " DESC" : "")
            + key.stream().map(name -> ", " + (columns.indexOf(name) + 1)).collect(joining())
        : "";
  }

  private static Grid grid(
      ResultRows rows, List<String> key, int limit, List<Grid.Origin> origins) {
    List<String> names = rows.labels();
    Grid.Rows shown = new Grid.Rows();
    while (shown.list().size() < limit && rows.next()) {
      shown.add(
          new Grid.Row(
              "",
              List.of(new Grid.Version("", CellText.of(rows, 0, names.size()), List.of())),
              key.stream()
                  .collect(toMap(name -> name, name -> "" + rows.text(names.indexOf(name))))));
    }
    return new Grid(
        rows.fields().stream()
            .map(field -> Grid.Column.of(field, key.contains(field.name())))
            .toList(),
        shown.list(),
        rows.next(),
        origins);
  }
}
