package dev.anabranch.sqllogic.history;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The model's branches beside the product's, kept in step. */
final class World {
  final Database database;
  final Map<String, Commit> branches = new TreeMap<>();
  final List<Commit> tagged = new ArrayList<>();
  final Set<Integer> droppedColumns = new HashSet<>();
  final List<Claim> claims = new ArrayList<>();

  /** The tables that were built more than once. The product gives each build an id of its own. */
  final Set<Integer> rebuilt = new HashSet<>();

  private final Map<Commit, String> hashes = new LinkedHashMap<>();
  private final Set<Commit> expired = new HashSet<>();
  private final Map<String, Integer> tally;
  private int lastId = Table.FILLED;

  World(Database database, Map<String, Integer> tally) throws SQLException {
    this.database = database;
    this.tally = tally;
    Commit root = new Commit(Map.of(), List.of());
    branches.put("main", root);
    hashes.put(root, database.head("main"));
  }

  int newId() {
    return ++lastId;
  }

  /** Counts an event, to show that the histories reach it. */
  void count(String event) {
    tally.merge(event, 1, Integer::sum);
  }

  boolean hasMoved(String branch) throws SQLException {
    return !database.head(branch).equals(hashes.get(branches.get(branch)));
  }

  /** Follows a statement that changed or dropped one table, and checks that table. */
  void changed(String branch, int id, Table table, Claim claim) throws SQLException {
    Commit head = branches.get(branch);
    Map<Integer, Table> tables = new HashMap<>(head.tables);
    tables.compute(id, (key, old) -> table);
    advance(branch, new Commit(new TreeMap<>(tables), List.of(head), null, false, claim));
    if (claim != null) {
      claims.add(claim);
    }
    if (table != null) {
      require(
          table.contents(), database.contents(table.name(), branch), table.name() + "@" + branch);
    }
  }

  /** Follows the product to a new commit. It may make none only if nothing is different. */
  void advance(String branch, Commit next) throws SQLException {
    Commit head = branches.get(branch);
    String hash = database.head(branch);
    database.noteCommit(!hash.equals(hashes.get(head)));
    if (hash.equals(hashes.get(head))) {
      require(contents(next.tables), contents(head.tables), "the commit that was not made");
      return;
    }
    for (Table before : head.tables.values()) {
      Table after = next.tables.get(before.id());
      before.columns().keySet().stream()
          .filter(column -> after != null && !after.columns().containsKey(column))
          .forEach(droppedColumns::add);
    }
    hashes.put(next, hash);
    branches.put(branch, next);
  }

  /** No step may have harmed another branch, or the past. */
  void checkEveryBranch() throws SQLException {
    for (Map.Entry<String, Commit> branch : branches.entrySet()) {
      require(
          contents(branch.getValue().tables), database.catalog(branch.getKey()), branch.getKey());
    }
    List<Commit> retained = hashes.keySet().stream().filter(c -> !expired.contains(c)).toList();
    Commit past = retained.get(retained.size() / 2);
    require(contents(past.tables), database.catalog(hashes.get(past)), "an old commit");
    if (!expired.isEmpty()) {
      database.execute("CHECK CATALOG");
    }
  }

  boolean isExpired(Commit commit) {
    return expired.contains(commit);
  }

  /**
   * What remains is each ref's head, each base of two of those, each base of two bases, and so on.
   */
  void vacuum() throws SQLException {
    if (database.isOnNessie()) {
      database.reconnect();
      return;
    }
    Set<Commit> retained = new HashSet<>(branches.values());
    retained.addAll(tagged);
    for (int known = 0; known < retained.size(); ) {
      known = retained.size();
      List<Commit> all = List.copyOf(retained);
      all.forEach(one -> all.forEach(other -> retained.addAll(one.basesWith(other))));
    }
    database.execute("VACUUM CATALOG RETAIN 0 SECONDS");
    database.reconnect();
    count("vacuum");
    for (Commit commit : hashes.keySet()) {
      commit.predatesVacuum = true;
      if (!retained.contains(commit) && expired.add(commit)) {
        boolean kept =
            database.attempt("SHOW TABLES AT COMMIT '" + hashes.get(commit) + "'", "VC003");
        require(false, kept, "whether a commit that nothing needs outlasts a vacuum");
      }
    }
    database.execute("CHECK CATALOG");
  }

  static Map<String, Contents> contents(Map<Integer, Table> tables) {
    Map<String, Contents> byName = new TreeMap<>();
    tables.values().forEach(table -> byName.put(table.name(), table.contents()));
    return byName;
  }

  static void require(Object expected, Object found, String what) {
    if (!expected.equals(found)) {
      throw new AssertionError("%s%n  expected %s%n  found    %s".formatted(what, expected, found));
    }
  }
}
