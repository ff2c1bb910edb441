package dev.anabranch.sqllogic.history;

import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Random fetches, pulls and pushes between a warehouse and one of its remotes. */
record RemoteSteps(World world, Dice dice, String remote) {
  /** The one tag that is moved, and that several warehouses may have made. */
  private static final String RELEASE = "latest";

  /** Makes the empty {@code world} a clone. A depth of 0 is for all the data. */
  static void cloneOf(World source, World world, int depth) throws SQLException {
    world.database.execute(
        "CLONE FROM '%s'%s"
            .formatted(source.database.location(), depth == 0 ? "" : " DEPTH " + depth));
    world.remotes.put("origin", source);
    world.isShallow = depth > 0;
    world.known.clear();
    world.branches.putAll(source.branches);
    if (world.isShallow) {
      source.known.forEach(commit -> commit.predatesVacuum = true);
      source.branches.values().forEach(head -> world.known.addAll(head.ancestry));
      world.expired.addAll(world.known);
      world.count("shallow clone");
    }
    RemoteSteps steps = new RemoteSteps(world, null, "origin");
    steps.checkFetch(steps.expectFetch());
  }

  private World other() {
    return world.remotes.get(remote);
  }

  void any() throws SQLException {
    int roll = dice.below(100);
    if (roll < 12) {
      Set<Commit> due = expectFetch();
      world.database.execute("FETCH " + remote);
      checkFetch(due);
    } else if (roll < 65) {
      String branch = dice.among(other().branches.keySet());
      pull(branch);
      if (dice.oneIn(2) && world.branches.containsKey(branch)) {
        push(branch, false);
      }
    } else if (roll < 90) {
      push(dice.among(world.branches.keySet()), dice.oneIn(3));
    } else {
      pushTag();
    }
  }

  /** Follows a fetch that is about to run. Returns the commits that it must make readable. */
  private Set<Commit> expectFetch() {
    world.tracking.keySet().removeIf(name -> name.startsWith(remote + "/"));
    other().branches.forEach((name, head) -> world.tracking.put(remote + "/" + name, head));
    Set<Commit> heads = new HashSet<>(other().branches.values());
    if (!getsPart()) {
      other().tags.forEach(world.tags::putIfAbsent);
      other().tags.values().stream().filter(world.tags::containsValue).forEach(heads::add);
    }
    return world.receive(other(), heads);
  }

  private boolean getsPart() {
    return world.isShallow && remote.equals("origin");
  }

  private void checkFetch(Set<Commit> due) throws SQLException {
    world.checkArrivals(due);
    if (getsPart()) {
      List<String> here = world.database.column("SELECT refName FROM sys.refs");
      other().tags.entrySet().stream()
          .filter(tag -> here.contains(tag.getKey()))
          .forEach(tag -> world.tags.putIfAbsent(tag.getKey(), tag.getValue()));
    }
    world.checkRefs();
  }

  void pull(String branch) throws SQLException {
    Commit source = other().branches.get(branch);
    Commit target = world.branches.get(branch);
    String sql = "PULL BRANCH %s FROM %s".formatted(branch, remote);
    Set<Commit> due = expectFetch();
    if (target == null || source.ancestry.contains(target)) {
      world.database.execute(sql);
      world.branches.put(branch, source);
      world.count("pull that only moves");
    } else {
      world.count("pull that merges");
      new VersionSteps(world, dice, branch)
          .merge(source, (dryRun, options) -> sql + options + dryRun);
    }
    checkFetch(due);
    sometimesCompare(source);
  }

  void push(String branch, boolean force) throws SQLException {
    Commit head = world.branches.get(branch);
    Commit old = other().branches.get(branch);
    String tracked = remote + "/" + branch;
    boolean loses = old != null && !head.ancestry.contains(old);
    boolean allowed = !loses || (force && world.tracking.get(tracked) == old);
    if (push("BRANCH " + branch, head, force, allowed)) {
      other().branches.put(branch, head);
      world.tracking.put(tracked, head);
      world.count(loses ? "push by force" : "push done");
      sometimesCompare(head);
    }
    world.checkRefs();
    other().checkRefs();
  }

  private void sometimesCompare(Commit commit) throws SQLException {
    if (dice.oneIn(6)) {
      Readings.compare(commit, world, other());
    }
  }

  private void pushTag() throws SQLException {
    String branch = dice.among(world.branches.keySet());
    Commit commit = world.branches.get(branch);
    world.database.execute(
        (world.tags.put(RELEASE, commit) == null
                ? "CREATE TAG %s FROM %s"
                : "ALTER TAG %s ASSIGN BRANCH %s")
            .formatted(RELEASE, branch));
    Commit old = other().tags.get(RELEASE);
    boolean force = dice.oneIn(2);
    boolean allowed = old == null || old == commit || (force && world.known.contains(old));
    if (push("TAG " + RELEASE, commit, force, allowed)) {
      other().tags.put(RELEASE, commit);
      world.count("tag pushed");
    }
    other().checkRefs();
  }

  private boolean push(String ref, Commit commit, boolean force, boolean allowed)
      throws SQLException {
    String sql = "PUSH %s TO %s%s".formatted(ref, remote, force ? " FORCE" : "");
    World.require(allowed, world.database.attempt(sql, "40001"), "whether the push succeeds");
    if (allowed) {
      other().checkArrivals(other().receive(world, Set.of(commit)));
    } else {
      world.count("push refused");
    }
    return allowed;
  }

  /**
   * A transaction here writes the rows of one id, the remote writes those of another or the same,
   * and its commit arrives before the transaction ends.
   */
  void race() throws SQLException {
    String branch = "r" + world.newId();
    String from = dice.among(other().branches.keySet());
    Commit start = other().branches.get(from);
    List<Table> tables = start.tables.values().stream().filter(t -> !t.rows().isEmpty()).toList();
    if (tables.isEmpty()) {
      return;
    }
    Table table = dice.among(tables);
    other().database.execute("CREATE BRANCH %s FROM %s".formatted(branch, from));
    other().branches.put(branch, start);
    pull(branch);
    Write mine = new Write(dice.among(table.rows()).get(Table.ID), dice.oneIn(2));
    Write theirs = new Write(dice.among(table.rows()).get(Table.ID), dice.oneIn(2));
    try (Database open = world.database.newSession()) {
      open.execute("BEGIN");
      open.execute(mine.sql(table, branch));
      if (dice.oneIn(4)) {
        new SchemaSteps(other()).optimize(branch, table);
      }
      other().database.execute(theirs.sql(table, branch));
      other().changed(branch, table.id(), theirs.on(table), null);
      if (dice.oneIn(2)) {
        pull(branch);
      } else {
        new RemoteSteps(other(), dice, other().nameOf(world)).push(branch, false);
      }
      boolean done = open.attempt("COMMIT", "40001");
      World.require(mine.id() != theirs.id(), done, "whether the transaction commits");
      world.count(done ? "transaction rebased" : "transaction refused");
      if (done) {
        world.changed(branch, table.id(), mine.on(theirs.on(table)), null);
      }
    }
    for (World side : List.of(world, other())) {
      side.database.execute("DROP BRANCH " + branch);
      side.branches.remove(branch);
    }
  }

  /** A write to the rows of one id, which breaks no constraint. */
  private record Write(int id, boolean deletes) {
    String sql(Table table, String branch) {
      return (deletes ? "DELETE FROM %s AT BRANCH %s" : "UPDATE %s AT BRANCH %s SET %s = NULL")
              .formatted(table.name(), branch, table.nameOf(Table.A))
          + " WHERE id = "
          + id;
    }

    Table on(Table table) {
      return table.withRows(
          table.rows().stream()
              .filter(row -> !deletes || row.get(Table.ID) != id)
              .map(row -> row.get(Table.ID) == id ? row.with(Table.A, null) : row)
              .toList());
    }
  }
}
