package dev.anabranch.sqllogic.history;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Diffs and row histories of a commit that has travelled. */
final class Readings {
  private static final List<String> OF_HISTORY =
      List.of(
          "SELECT * FROM table_changes('%s') AT COMMIT '%s'",
          "SELECT * FROM table_blame('%s') AT COMMIT '%s'",
          "SELECT snapshot_id, parent_id FROM table_history('%s') AT COMMIT '%s'");

  private Readings() {}

  /** They follow the model, and are the same in both warehouses, wherever each has put the rows. */
  static void compare(Commit commit, World one, World other) throws SQLException {
    String hash = one.past.hashes.get(commit);
    for (Table table : commit.tables.values()) {
      checkDiff(commit, table, one);
      checkDiff(commit, table, other);
      List<String> queries = OF_HISTORY.stream().map(q -> q.formatted(table.name(), hash)).toList();
      boolean whole = commit.ancestry.stream().noneMatch(each -> each.predatesVacuum);
      for (String query : queries) {
        List<String> here = one.database.rows(query);
        List<String> there = other.database.rows(query);
        if (whole) {
          World.require(here, there, query);
          one.count("row histories compared");
        }
      }
      for (World world : List.of(one, other)) {
        String net =
            "SELECT count(*) FILTER (WHERE diff_type = 'added') - count(*) FILTER (WHERE diff_type = 'removed') FROM table_changes('%s') AT COMMIT '%s'"
                .formatted(table.name(), hash);
        World.require(List.of("[" + table.rows().size() + "]"), world.database.rows(net), net);
      }
    }
  }

  private static void checkDiff(Commit commit, Table table, World world) throws SQLException {
    Table before = commit.parent().tables.get(table.id());
    if (before == null
        || world.isExpired(commit.parent())
        || !before.name().equals(table.name())
        || !before.columns().equals(table.columns())) {
      return;
    }
    List<String> expected = new ArrayList<>();
    Bags.minus(before.rows(), table.rows())
        .forEach(r -> expected.add("[-" + r.get(Table.ID) + "]"));
    Bags.minus(table.rows(), before.rows())
        .forEach(r -> expected.add("[+" + r.get(Table.ID) + "]"));
    String query =
        "SELECT x FROM table_diff('%s', '%s', '%s'), UNNEST(ARRAY['-' || from_id, '+' || to_id]) AS u (x) WHERE x IS NOT NULL"
            .formatted(
                table.name(),
                world.past.hashes.get(commit.parent()),
                world.past.hashes.get(commit));
    World.require(expected.stream().sorted().toList(), world.database.rows(query), query);
  }
}
