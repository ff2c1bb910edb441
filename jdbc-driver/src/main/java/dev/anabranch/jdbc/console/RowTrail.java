package dev.anabranch.jdbc.console;

import static java.util.stream.Collectors.joining;

import dev.anabranch.jdbc.review.CellText;
import dev.anabranch.jdbc.review.Grid;
import dev.anabranch.jdbc.review.WarehouseReader;
import dev.anabranch.jdbc.tool.ResultRows;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The commits that changed the row with one key, newest first. */
record RowTrail(List<Grid.Column> columns, List<Step> steps, boolean more) {
  private static final int MOST_STEPS = 200;

  /** The commit's four columns and {@code diff_type} lead a row of {@code table_changes}. */
  private static final int LEADING = 5;

  /** Where the history has been vacuumed, there is only a message that says so. */
  record Step(
      @Nullable String commit,
      @Nullable String author,
      @Nullable Long time,
      String message,
      Grid.Row row) {}

  /** The request has a parameter {@code key.<column>} for each column of the primary key. */
  static RowTrail of(WarehouseReader reader, RequestParameters request) {
    String hash = reader.readable(request.text("ref")).hash().hex();
    List<String> key =
        reader.stateAt(hash).relation(request.text("schema"), request.text("name")).orElse(null)
                instanceof TableEntry table
            ? reader.keyOf(table)
            : List.of();
    if (key.isEmpty()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "Only a table with a primary key has a history of each row.");
    }
    List<Object> parameters = new ArrayList<>(List.of(request.relation(), hash));
    StringJoiner either = new StringJoiner(" OR ");
    for (String side : List.of("from_", "to_")) {
      either.add(
          key.stream()
              .map(column -> Names.quote(side + column) + " = ?")
              .collect(joining(" AND ")));
      key.forEach(column -> parameters.add(request.textOrEmpty("key." + column)));
    }
    return reader.query(
        rows -> read(rows, key),
        "SELECT * FROM table_changes(?) AT COMMIT ? WHERE "
            + either
            + " ORDER BY _sequence DESC LIMIT "
            + (MOST_STEPS + 1),
        parameters.toArray());
  }

  private static RowTrail read(ResultRows rows, List<String> key) {
    int width = (rows.width() - LEADING) / 2;
    List<Grid.Column> columns =
        rows.fields().subList(LEADING, LEADING + width).stream()
            .map(field -> new Field(field.name().substring("from_".length()), field.type()))
            .map(field -> Grid.Column.of(field, key.contains(field.name())))
            .toList();
    Grid.Rows changes = new Grid.Rows();
    List<Step> steps = new ArrayList<>();
    while (steps.size() < MOST_STEPS && rows.next()) {
      changes.add(change(rows, width));
      Long time = rows.value(2) instanceof Instant instant ? instant.toEpochMilli() : null;
      steps.add(
          new Step(
              rows.text(0),
              rows.text(1),
              time,
              "" + rows.text(3),
              changes.list().get(steps.size())));
    }
    return new RowTrail(columns, steps, rows.next());
  }

  private static Grid.Row change(ResultRows row, int width) {
    String kind = "" + row.text(LEADING - 1);
    List<@Nullable String> before = CellText.of(row, LEADING, width);
    List<@Nullable String> after = CellText.of(row, LEADING + width, width);
    List<Integer> marked =
        IntStream.range(0, width)
            .filter(i -> !Objects.equals(before.get(i), after.get(i)))
            .boxed()
            .toList();
    List<Grid.Version> versions =
        switch (kind) {
          case "added" -> List.of(new Grid.Version("to", after, List.of()));
          case "removed" -> List.of(new Grid.Version("from", before, List.of()));
          default ->
              List.of(
                  new Grid.Version("from", before, marked), new Grid.Version("to", after, marked));
        };
    return new Grid.Row(kind, versions, Map.of());
  }
}
