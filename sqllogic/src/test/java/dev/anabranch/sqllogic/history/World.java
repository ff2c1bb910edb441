package dev.anabranch.sqllogic.history;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The model's branches beside the product's, kept in step. */
final class World {
  final Database database;
  final Past past;
  final Map<String, Commit> branches = new TreeMap<>();
  final Map<String, Commit> tags = new TreeMap<>();

  /** The remotes' branches, as they were last fetched or pushed. */
  final Map<String, Commit> tracking = new TreeMap<>();

  final Map<String, World> remotes = new TreeMap<>();

  /** The commits that this warehouse has, and those of them whose data it lacks. */
  final Set<Commit> known = new LinkedHashSet<>();

  final Set<Commit> expired = new HashSet<>();
  boolean isShallow;

  World(Database database, Past past) throws SQLException {
    this.database = database;
    this.past = past;
    Commit root = new Commit(Map.of(), List.of());
    branches.put("main", root);
    known.add(root);
    past.hashes.put(root, database.head("main"));
  }

  int newId() {
    return ++past.lastId;
  }

  /** The branches here, and those of the remotes. */
  Map<String, Commit> lines() {
    Map<String, Commit> all = new TreeMap<>(branches);
    all.putAll(tracking);
    return all;
  }

  private Map<String, Commit> refs() {
    Map<String, Commit> all = lines();
    all.putAll(tags);
    return all;
  }

  String nameOf(World remote) {
    return remotes.keySet().stream()
        .filter(name -> remotes.get(name) == remote)
        .findAny()
        .orElseThrow();
  }

  /** Counts an event, to show that the histories reach it. */
  void count(String event) {
    past.tally.merge(event, 1, Integer::sum);
  }

  boolean hasMoved(String branch) throws SQLException {
    return !database.head(branch).equals(past.hashes.get(branches.get(branch)));
  }

  /** Follows a statement that changed or dropped one table, and checks that table. */
  void changed(String branch, int id, Table table, Claim claim) throws SQLException {
    Commit head = branches.get(branch);
    Map<Integer, Table> tables = new HashMap<>(head.tables);
    tables.compute(id, (key, old) -> table);
    advance(branch, new Commit(new TreeMap<>(tables), List.of(head), null, null, claim));
    if (claim != null) {
      past.claims.add(claim);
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
    database.noteCommit(!hash.equals(past.hashes.get(head)));
    if (hash.equals(past.hashes.get(head))) {
      require(contents(next.tables), contents(head.tables), "the commit that was not made");
      return;
    }
    for (Table before : head.tables.values()) {
      Table after = next.tables.get(before.id());
      before.columns().keySet().stream()
          .filter(column -> after != null && !after.columns().containsKey(column))
          .forEach(past.droppedColumns::add);
    }
    past.hashes.put(next, hash);
    known.add(next);
    branches.put(branch, next);
  }

  /** No step may have harmed another branch, or the past. */
  void checkEveryBranch() throws SQLException {
    for (Map.Entry<String, Commit> branch : refs().entrySet()) {
      require(
          contents(branch.getValue().tables), database.catalog(branch.getKey()), branch.getKey());
    }
    List<Commit> retained = known.stream().filter(c -> !expired.contains(c)).toList();

    Commit old = retained.get(retained.size() / 2);
    require(contents(old.tables), database.catalog(past.hashes.get(old)), "an old commit");
    if (!expired.isEmpty() || !remotes.isEmpty()) {
      database.execute("CHECK CATALOG");
    }
  }

  void checkRefs() throws SQLException {
    List<String> expected = new ArrayList<>();
    refs()
        .forEach((name, commit) -> expected.add(List.of(name, past.hashes.get(commit)).toString()));
    Collections.sort(expected);
    require(expected, database.rows("SELECT refName, commitHash FROM sys.refs"), "the refs");
  }

  /**
   * Follows a transfer of these heads. Returns the commits that it must make readable: the heads,
   * the new commits, and those that these build on, as far as the source has their data.
   */
  Set<Commit> receive(World source, Set<Commit> heads) {
    Set<Commit> due = new HashSet<>(heads);
    for (Commit commit : source.known) {
      if (heads.stream().anyMatch(head -> head.ancestry.contains(commit)) && learn(commit)) {
        due.add(commit);
        due.addAll(commit.parents);
      }
    }
    due.removeAll(source.expired);
    heads.forEach(head -> head.ancestry.forEach(this::learnOriginalOf));
    return due;
  }

  private boolean learn(Commit commit) {
    if (!known.add(commit)) {
      return false;
    }
    commit.rangeMayBeLost |= commit.predatesVacuum;
    expired.add(commit);
    return true;
  }

  /** What a pick or a revert stands for comes along, without its data. */
  private void learnOriginalOf(Commit copy) {
    Commit original = copy.isRevert ? copy.undone : copy.origin;
    for (Commit commit : original == null ? Set.<Commit>of() : original.ancestry) {
      if (learn(commit)) {
        commit.predatesVacuum = true;
        learnOriginalOf(commit);
      }
    }
  }

  /** A transfer may bring more than is {@code due}, which must then be right too. */
  void checkArrivals(Set<Commit> due) throws SQLException {
    for (Commit commit : known) {
      if (expired.contains(commit) && database.canRead(past.hashes.get(commit))) {
        expired.remove(commit);
      }
      require(
          false,
          due.contains(commit) && expired.contains(commit),
          "whether data stays behind: " + past.hashes.get(commit));
    }
  }

  /** Whether a merge of the two may need data that this warehouse lacks. */
  boolean lacksBaseOf(Commit one, Commit other) throws SQLException {
    Set<Commit> bases = withBases(one.basesWith(other));
    for (Commit base : bases) {
      if (!database.canRead(past.hashes.get(base))) {
        return true;
      }
    }
    return false;
  }

  /** These commits, each base of two of them, each base of two bases, and so on. */
  private static Set<Commit> withBases(Collection<Commit> commits) {
    Set<Commit> found = new HashSet<>(commits);
    for (int count = 0; count < found.size(); ) {
      count = found.size();
      List<Commit> all = List.copyOf(found);
      all.forEach(one -> all.forEach(other -> found.addAll(one.basesWith(other))));
    }
    return found;
  }

  boolean isExpired(Commit commit) {
    return expired.contains(commit);
  }

  /** What remains is each ref's head, and their bases. */
  void vacuum() throws SQLException {
    if (database.isOnNessie()) {
      database.reconnect();
      return;
    }
    Set<Commit> retained = withBases(refs().values());
    database.execute("VACUUM CATALOG RETAIN 0 SECONDS");
    database.reconnect();
    count("vacuum");
    for (Commit commit : known) {
      commit.predatesVacuum = true;
      if (!retained.contains(commit) && expired.add(commit)) {
        boolean kept = database.canRead(past.hashes.get(commit));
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
