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

  /** A view is not counted, as that would run all of it. */
  record Sample(Grid grid, @Nullable String count) {}

  private final Lake lake;

  Contents(Lake lake) {
    this.lake = lake;
  }

  List<Relation> relations(String ref) {
    return lake.stateAt(ref).entries(RelationEntry.class).stream()
        .map(
            entry ->
                new Relation(
                    entry.schema(), entry.name(), entry instanceof ViewEntry v ? v.sql() : null))
        .toList();
  }

  /** The first rows; by the column numbered {@code sort}, descending if that is negative. */
  Sample rows(Question asked) {
    String hash = lake.hashOf(asked.text("ref"));
    RelationEntry entry =
        lake.stateAt(hash).relation(asked.text("schema"), asked.text("name")).orElse(null);
    TableEntry table = entry instanceof TableEntry found ? found : null;
    TableColumns known = TableColumns.of(lake, table);
    String from = " FROM " + asked.relation() + " AT COMMIT ?";
    int sort = asked.number("sort", 0);
    String order = sort == 0 ? "" : " ORDER BY " + Math.abs(sort) + (sort < 0 ? " DESC" : "");
    Grid grid =
        lake.query(
            rows -> grid(rows, known, asked.limit()),
            "SELECT *" + from + order + " LIMIT " + (asked.limit() + 1),
            hash);
    if (!grid.more()) {
      return new Sample(grid, "" + grid.rows().size());
    }
    return new Sample(
        grid,
        table == null
            ? null
            : lake.query(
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
