package dev.anabranch.sqllogic.history;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Random statements on one table's rows. Values are few, so that branches often meet. */
record RowSteps(World world, Dice dice, String branch, Table table) {
  private static final int KEYS = 8;
  private static final int VALUES = 4;

  private record Where(String sql, int column, Predicate<Row> test) {}

  void any() throws SQLException {
    int roll = dice.below(100);
    if (table.kind() == Table.Kind.NUMBERED && dice.oneIn(2)) {
      draw();
    } else if (roll < 35) {
      insert(1 + dice.below(3));
    } else if (roll < 70) {
      update();
    } else if (roll < 87) {
      delete();
    } else if (roll < 99) {
      load();
    } else {
      insertUntilFolded();
    }
  }

  /** A statement that a pipeline would run on more than one branch. */
  void load() throws SQLException {
    int roll = dice.below(100);
    if (roll < 20 && table.kind() != Table.Kind.NUMBERED) {
      rebuild();
    } else if (roll < 52) {
      upsert();
    } else if (roll < 64) {
      overwrite();
    } else if (roll < 88) {
      reload();
    } else {
      empty();
    }
  }

  /** Builds the table anew, less a row and with its columns in any order, in place or by a swap. */
  private void rebuild() throws SQLException {
    int lost = dice.below(KEYS);
    List<Integer> columns = new ArrayList<>(table.columns().keySet());
    Collections.rotate(columns, dice.below(columns.size()));
    String definition =
        columns.stream().map(table::definitionOf).collect(joining(", "))
            + (table.kind() == Table.Kind.GUARDED
                ? ", CHECK (%s <> %s)".formatted(table.nameOf(Table.A), table.nameOf(Table.B))
                : "");
    String build =
        "CREATE OR REPLACE TABLE %%s AT BRANCH %s (%s) AS SELECT %s FROM %s WHERE id <> %d"
            .formatted(
                branch,
                definition,
                columns.stream().map(table::nameOf).collect(joining(", ")),
                target(),
                lost);
    if (dice.oneIn(2)) {
      world.database.execute(build.formatted(table.name()));
    } else {
      world.database.execute("BEGIN");
      world.database.execute(build.formatted("building"));
      world.database.execute("DROP TABLE " + target());
      world.database.execute(
          "ALTER TABLE building AT BRANCH %s RENAME TO %s".formatted(branch, table.name()));
      world.database.execute("COMMIT");
    }
    world.past.rebuilt.add(table.id());
    world.changed(
        branch,
        table.id(),
        table.withRows(table.rows().stream().filter(row -> row.get(Table.ID) != lost).toList()),
        Claim.Overwrite.ofAll(table.id()));
    Commit made = world.branches.get(branch);
    made.rebuildsInVain = made.tables.get(table.id()).hasContentOf(table);
  }

  private void empty() throws SQLException {
    boolean truncate = dice.oneIn(2);
    run(
        (truncate ? "TRUNCATE TABLE " : "DELETE FROM ") + target(),
        List.of(),
        truncate ? 0 : table.rows().size(),
        Claim.Overwrite.ofAll(table.id()));
    if (!dice.oneIn(4)) {
      new RowSteps(world, dice, branch, world.branches.get(branch).tables.get(table.id()))
          .insert(2);
    }
  }

  /** A transaction that deletes a range, and inserts a row that is most often in it. */
  private void reload() throws SQLException {
    int id = dice.below(KEYS);
    Row row = Row.EMPTY.with(Table.ID, id).with(Table.A, value());
    Where where =
        switch (dice.below(4)) {
          case 0 -> where();
          case 1 ->
              new Where(
                  "id IN (SELECT * FROM (VALUES %d, %d))".formatted(id, id + 1),
                  Table.ID,
                  other -> other.get(Table.ID) == id || other.get(Table.ID) == id + 1);
          default -> new Where("id = " + id, Table.ID, other -> other.get(Table.ID) == id);
        };
    List<Row> kept = table.rows().stream().filter(where.test.negate()).toList();
    Table after = table.withRows(Bags.plus(kept, List.of(row)));
    world.database.execute("BEGIN");
    world.database.execute("DELETE FROM " + target() + " WHERE " + where.sql);
    boolean done = world.database.attempt("INSERT INTO " + target() + values(List.of(row)), "23");
    World.require(after.meetsConstraints(), done, "whether the statement succeeds");
    world.database.execute("COMMIT");
    world.changed(
        branch,
        table.id(),
        done ? after : table.withRows(kept),
        where.test.test(row.in(table.columns().keySet()))
            ? new Claim.Overwrite(table.id(), where.column, where.test)
            : null);
  }

  void insert(int count) throws SQLException {
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Row row = newRow();
      if (table.withRows(Bags.plus(Bags.plus(table.rows(), rows), List.of(row))).meetsConstraints()
          || (i == count - 1 && (rows.isEmpty() || dice.oneIn(20)))) {
        rows.add(row);
      }
    }
    run("INSERT INTO " + target() + values(rows), Bags.plus(table.rows(), rows), rows.size(), null);
  }

  /** Inserts a row under a new identity value, which no warehouse may have given out before. */
  void draw() throws SQLException {
    world.database.execute(
        "INSERT INTO %s (%s) VALUES (1) RETURNING id".formatted(target(), table.nameOf(Table.A)));
    int id = world.database.returned();
    World.require(true, world.past.drawn.add(id), "whether the identity " + id + " is new");
    world.count("identity drawn");
    Row row = Row.EMPTY.with(Table.ID, id).with(Table.A, 1);
    world.changed(branch, table.id(), table.withRows(Bags.plus(table.rows(), List.of(row))), null);
  }

  private void insertUntilFolded() throws SQLException {
    for (int i = 0; i < 16; i++) {
      Table now = world.branches.get(branch).tables.get(table.id());
      Row row = Row.EMPTY.with(Table.ID, 100 + world.newId());
      new RowSteps(world, dice, branch, now)
          .run(
              "INSERT INTO " + target() + values(List.of(row)),
              Bags.plus(now.rows(), List.of(row)),
              1,
              null);
    }
  }

  private void update() throws SQLException {
    Where where = where();
    List<Integer> columns = new ArrayList<>(table.columns().keySet());
    // The next identity value is not ours to take.
    boolean moves = dice.oneIn(10) && table.kind() != Table.Kind.NUMBERED;
    int column = moves ? Table.ID : dice.among(columns.subList(1, columns.size()));
    String name = table.nameOf(column);
    Integer value = column == Table.FILLED ? Integer.valueOf(dice.below(VALUES)) : value();
    boolean increment = column == Table.ID || dice.oneIn(4);
    if (increment || where.column == column) {
      world.past.computed.add(List.of(table.id(), column));
    }
    UnaryOperator<Row> change =
        increment
            ? row -> row.get(column) == null ? row : row.with(column, row.get(column) + 1)
            : row -> row.with(column, value);
    run(
        "UPDATE %s SET %s = %s WHERE %s"
            .formatted(target(), name, increment ? name + " + 1" : value, where.sql),
        table.rows().stream().map(row -> where.test.test(row) ? change.apply(row) : row).toList(),
        (int) table.rows().stream().filter(where.test).count(),
        null);
  }

  private void delete() throws SQLException {
    Where where = where();
    List<Row> kept = table.rows().stream().filter(where.test.negate()).toList();
    run(
        "DELETE FROM " + target() + " WHERE " + where.sql,
        kept,
        table.rows().size() - kept.size(),
        null);
  }

  private void upsert() throws SQLException {
    int id = dice.below(KEYS);
    int value = dice.below(VALUES);
    Predicate<Row> matches = row -> row.get(Table.ID) == id;
    int matched = (int) table.rows().stream().filter(matches).count();
    List<Row> after =
        matched == 0
            ? Bags.plus(table.rows(), List.of(Row.EMPTY.with(Table.ID, id).with(Table.A, value)))
            : table.rows().stream()
                .map(row -> matches.test(row) ? row.with(Table.A, value) : row)
                .toList();
    String sql =
        table.isKeyed() && dice.oneIn(2)
            ? "INSERT INTO %1$s (id, %2$s) VALUES (%3$d, %4$d) ON CONFLICT (id)"
                + " DO UPDATE SET %2$s = excluded.%2$s"
            : "MERGE INTO %1$s AS t USING (VALUES (%3$d, %4$d)) AS s (id, v) ON t.id = s.id"
                + " WHEN MATCHED THEN UPDATE SET %2$s = s.v"
                + " WHEN NOT MATCHED THEN INSERT (id, %2$s) VALUES (s.id, s.v)";
    run(
        sql.formatted(target(), table.nameOf(Table.A), id, value),
        after,
        Math.max(1, matched),
        new Claim.Upsert(table.id(), id));
  }

  private void overwrite() throws SQLException {
    int from = dice.below(KEYS);
    Predicate<Row> range = row -> row.get(Table.ID) >= from && row.get(Table.ID) <= from + 1;
    List<Row> rows = List.of(newRow().with(Table.ID, from));
    run(
        "INSERT OVERWRITE %s REPLACE WHERE id BETWEEN %d AND %d VALUES %s"
            .formatted(target(), from, from + 1, inProductOrder(rows.get(0))),
        Bags.plus(table.rows().stream().filter(range.negate()).toList(), rows),
        1,
        new Claim.Overwrite(table.id(), Table.ID, range));
  }

  /** A merge may put columns in any order, so ask. */
  private String inProductOrder(Row row) throws SQLException {
    List<String> cells = new ArrayList<>();
    for (String name : world.database.column("DESCRIBE " + target())) {
      table.columns().keySet().stream()
          .filter(column -> table.nameOf(column).equals(name))
          .forEach(
              column -> cells.add(String.valueOf(row.in(table.columns().keySet()).get(column))));
    }
    return "(" + String.join(", ", cells) + ")";
  }

  private void run(String sql, List<Row> rows, int count, Claim claim) throws SQLException {
    Table after = table.withRows(rows);
    boolean done = world.database.attempt(sql, "23");
    World.require(after.meetsConstraints(), done, "whether the statement succeeds");
    if (done) {
      World.require(count, world.database.updateCount(), "the update count");
    }
    world.changed(branch, table.id(), done ? after : table, done ? claim : null);
  }

  private Where where() {
    int id = table.rows().isEmpty() ? 0 : dice.among(table.rows()).get(Table.ID);
    if (!dice.oneIn(4)) {
      return new Where("id = " + id, Table.ID, row -> row.get(Table.ID) == id);
    }
    if (dice.oneIn(3)) {
      return new Where("id >= " + id, Table.ID, row -> row.get(Table.ID) >= id);
    }
    int column = dice.among(table.columns().keySet());
    Integer value = value();
    return new Where(
        table.nameOf(column) + (value == null ? " IS NULL" : " = " + value),
        column,
        row -> Objects.equals(row.get(column), value));
  }

  private Row newRow() {
    if (!table.isKeyed() && !table.rows().isEmpty() && dice.oneIn(5)) {
      return dice.among(table.rows());
    }
    Row row = Row.EMPTY;
    for (int column : table.columns().keySet()) {
      row = row.with(column, value());
    }
    return row.with(Table.ID, dice.below(KEYS));
  }

  private Integer value() {
    return dice.oneIn(5) ? null : dice.below(VALUES);
  }

  private String target() {
    return table.name() + " AT BRANCH " + branch;
  }

  private String values(List<Row> rows) {
    return table.columns().keySet().stream().map(table::nameOf).collect(joining(", ", " (", ")"))
        + rows.stream()
            .map(
                row ->
                    table.columns().keySet().stream()
                        .map(column -> String.valueOf(row.in(table.columns().keySet()).get(column)))
                        .collect(joining(", ", "(", ")")))
            .collect(joining(", ", " VALUES ", ""));
  }
}
