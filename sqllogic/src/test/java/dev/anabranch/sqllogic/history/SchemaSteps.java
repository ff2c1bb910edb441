package dev.anabranch.sqllogic.history;

import dev.anabranch.sqllogic.history.Table.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Random DDL and compaction. */
final class SchemaSteps {
  private static final List<String> TABLE_NAMES = List.of("t", "u", "v");
  private static final List<String> COLUMN_NAMES = List.of("x", "y");
  private static final List<String> TRANSFORMS =
      List.of("bucket(2, id)", "truncate(4, id)", "bucket(3, id)");

  private final World world;

  SchemaSteps(World world) {
    this.world = world;
  }

  /** Returns null if the name that came up is taken. */
  Table createTable(Dice dice, String branch) throws SQLException {
    String name = dice.among(TABLE_NAMES);
    if (isTaken(branch, name)) {
      return null;
    }
    Table.Kind kind =
        dice.oneIn(6) ? Table.Kind.GUARDED : dice.oneIn(2) ? Table.Kind.KEYED : Table.Kind.KEYLESS;
    // Under a name that another table of this kind has had, it is that table.
    Integer earlier = world.past.created.get(List.of(name, kind));
    boolean again = earlier != null && !world.branches.get(branch).tables.containsKey(earlier);
    Table table = Table.create(again ? earlier : world.newId(), name, kind);
    world.past.created.put(List.of(name, kind), table.id());
    if (again) {
      world.past.rebuilt.add(earlier);
    }
    world.database.execute(
        "CREATE TABLE %s AT BRANCH %s (%s)%s%s"
            .formatted(
                name,
                branch,
                kind.definition,
                dice.oneIn(5) ? " PARTITION BY (" + dice.among(TRANSFORMS) + ")" : "",
                dice.oneIn(8) ? " SORTED BY (id DESC)" : ""));
    world.changed(branch, table.id(), table, again ? Claim.Overwrite.ofAll(table.id()) : null);
    return table;
  }

  Table createNumbered(String branch) throws SQLException {
    Table table = Table.create(world.newId(), "n", Table.Kind.NUMBERED);
    world.database.execute(
        "CREATE TABLE n AT BRANCH %s (%s)".formatted(branch, table.kind().definition));
    world.changed(branch, table.id(), table, null);
    return table;
  }

  void optimize(String branch, Table table) throws SQLException {
    run("OPTIMIZE TABLE %s", branch, table, table);
  }

  void any(Dice dice, String branch, Table table) throws SQLException {
    int roll = dice.below(100);
    List<Integer> columns = new ArrayList<>(table.columns().keySet());
    int column = dice.among(columns.subList(1, columns.size()));
    Column old = table.columns().get(column);
    if (roll < 12) {
      if (!world.past.droppedColumns.contains(Table.FILLED)
          && !everHad(branch, table, Table.FILLED)) {
        Table after = table.withColumn(Table.FILLED, new Column("d", false));
        run("ALTER TABLE %s ADD COLUMN " + after.definitionOf(Table.FILLED), branch, table, after);
      }
    } else if (roll < 35) {
      addColumn(dice.among(COLUMN_NAMES), branch, table);
    } else if (roll < 53) {
      if (column > Table.FILLED || (column == Table.B && table.kind() != Table.Kind.GUARDED)) {
        run(
            "ALTER TABLE %s DROP COLUMN " + old.name(),
            branch,
            table,
            table.withColumn(column, null));
      }
    } else if (roll < 65) {
      String name = "c" + dice.below(3);
      if (!hasColumn(table, name)) {
        Table after = table.withColumn(column, new Column(name, old.wide()));
        run("ALTER TABLE %s RENAME COLUMN " + old.name() + " TO " + name, branch, table, after);
      }
    } else if (roll < 73) {
      Table after = table.withColumn(column, new Column(old.name(), true));
      run("ALTER TABLE %s ALTER COLUMN " + old.name() + " TYPE BIGINT", branch, table, after);
    } else if (roll < 85) {
      addPartitionField(dice.among(TRANSFORMS), branch, table);
    } else if (roll < 92) {
      String name = dice.among(TABLE_NAMES);
      if (!isTaken(branch, name)) {
        run("ALTER TABLE %s RENAME TO " + name, branch, table, table.named(name));
      }
    } else if (roll < 96) {
      run("DROP TABLE %s", branch, table, null);
    } else {
      createTable(dice, branch);
    }
  }

  /**
   * One name added on two branches is the same column. It is added again after a drop only once,
   * and only where it was dropped, since the rules do not say which later columns are the same.
   */
  private void addColumn(String name, String branch, Table table) throws SQLException {
    if (hasColumn(table, name)) {
      return;
    }
    int id =
        world.past.addedColumns.computeIfAbsent(List.of(table.id(), name), key -> world.newId());
    if (world.past.droppedColumns.contains(id) || everHad(branch, table, id)) {
      if (!justDropped(branch, table, id)
          || world.past.addedColumns.putIfAbsent(List.of(table.id(), name, "again"), id) != null) {
        return;
      }
      id = world.newId();
      if (world.branches.get(branch).ancestry.stream().anyMatch(commit -> commit.isRevert)) {
        // A revert forgets the column, which may then return as the one that others have dropped.
        world.past.droppedColumns.add(id);
      }
    }
    Table after = table.withColumn(id, new Column(name, false));
    run("ALTER TABLE %s ADD COLUMN " + name + " INT", branch, table, after);
  }

  private boolean everHad(String branch, Table table, int column) {
    return world.branches.get(branch).ancestry.stream().anyMatch(c -> has(c, table, column));
  }

  /** Whether the column left this branch's own line, with no merge since. */
  private boolean justDropped(String branch, Table table, int column) {
    Commit commit = world.branches.get(branch);
    while (commit.parents.size() == 1 && !has(commit, table, column)) {
      commit = commit.parent();
    }
    return has(commit, table, column);
  }

  private static boolean has(Commit commit, Table table, int column) {
    Table then = commit.tables.get(table.id());
    return then != null && then.columns().containsKey(column);
  }

  /** The model knows no partitions, so the field may be there already. */
  private void addPartitionField(String transform, String branch, Table table) throws SQLException {
    String sql = "ALTER TABLE %s AT BRANCH %s ADD PARTITION FIELD %s";
    if (world.database.attempt(sql.formatted(table.name(), branch, transform), "42")) {
      world.changed(branch, table.id(), table.withRows(table.rows()), null);
    }
  }

  private void run(String sql, String branch, Table before, Table after) throws SQLException {
    world.database.execute(sql.formatted(before.name() + " AT BRANCH " + branch));
    world.changed(branch, before.id(), after, null);
  }

  private boolean isTaken(String branch, String name) {
    return world.branches.get(branch).tables.values().stream().anyMatch(t -> t.name().equals(name));
  }

  private static boolean hasColumn(Table table, String name) {
    return table.columns().values().stream().anyMatch(column -> column.name().equals(name));
  }
}
