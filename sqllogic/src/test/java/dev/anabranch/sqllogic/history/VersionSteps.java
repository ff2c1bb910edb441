package dev.anabranch.sqllogic.history;

import dev.anabranch.sqllogic.history.CatalogMerge.Outcomes;
import dev.anabranch.sqllogic.history.Verdict.Unspecified;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;

/** Random branches, merges, picks and reverts. */
record VersionSteps(World world, Dice dice, String branch) {
  private static final int MAX_BRANCHES = 4;

  void createBranch() throws SQLException {
    if (world.branches.size() < MAX_BRANCHES) {
      String name = "b" + world.newId();
      Commit head = world.branches.get(branch);
      int back = world.branches.size() > 1 && !head.parents.isEmpty() && dice.oneIn(3) ? 1 : 0;
      Commit start = back == 0 ? head : head.parent();
      String sql = "CREATE BRANCH %s FROM %s~%d".formatted(name, branch, back);
      if (!isRefusedAsExpired(sql, start)) {
        world.database.execute(sql);
        world.branches.put(name, start);
      }
    }
  }

  void dropBranch() throws SQLException {
    if (!branch.equals("main") && world.branches.size() > 2) {
      world.database.execute("DROP BRANCH " + branch);
      world.branches.remove(branch);
    }
  }

  /** If it needs a commit that was vacuumed, runs the statement and sees that it fails. */
  private boolean isRefusedAsExpired(String sql, Commit... needed) throws SQLException {
    if (Stream.of(needed).noneMatch(world::isExpired)) {
      return false;
    }
    World.require(false, world.database.attempt(sql, "VC003"), "whether vacuumed data is used");
    world.count("refused as vacuumed");
    return true;
  }

  void merge() throws SQLException {
    List<String> others = new ArrayList<>(world.lines().keySet());
    others.remove(branch);
    if (others.isEmpty()) {
      return;
    }
    String other = dice.among(others);
    if (!dice.oneIn(6) || !world.branches.containsKey(other)) {
      merge(other);
      return;
    }
    // A criss-cross: each side takes the other's head from before either merge.
    String tag = "g" + world.newId();
    Commit ours = world.branches.get(branch);
    world.database.execute("CREATE TAG " + tag + " FROM " + branch);
    world.tags.put(tag, ours);
    merge(other);
    new VersionSteps(world, dice, other).merge(tag, ours);
  }

  private void merge(String other) throws SQLException {
    merge(other, world.lines().get(other));
  }

  private void merge(String ref, Commit source) throws SQLException {
    merge(
        source,
        (dryRun, options) -> "MERGE BRANCH%s %s INTO %s%s".formatted(dryRun, ref, branch, options));
  }

  /** {@code statement} is given the words for a dry run, if it is one, and the other options. */
  void merge(Commit source, BinaryOperator<String> statement) throws SQLException {
    Commit target = world.branches.get(branch);
    Policy policy = policy();
    String options = policy.sql() + (dice.oneIn(4) ? " SQUASH" : "");
    String sql = statement.apply("", options);
    String dryRun = statement.apply(" DRY RUN", options);
    if (target.ancestry.contains(source)) {
      world.database.execute(sql);
      World.require(false, world.hasMoved(branch), "whether merging again makes a commit");
      return;
    }
    // A base may have stayed behind in another warehouse. A pull may still bring it.
    if (!world.remotes.isEmpty()
        && world.lacksBaseOf(target, source)
        && !world.database.attempt(dryRun, "VC003")) {
      World.require(true, world.lacksBaseOf(target, source), "whether a base is missing");
      world.count("refused for lack of a base");
      return;
    }
    Map<Integer, Table> merged = apply("merge", sql, policy, rules -> rules.merge(target, source));
    if (merged == null) {
      world.database.execute(dryRun);
    }
    World.require(merged != null, world.hasMoved(branch), "whether the merge makes a commit");
    if (merged != null) {
      world.count(target.basesWith(source).size() > 1 ? "several bases" : "one base");
      world.advance(branch, new Commit(merged, List.of(target, source)));
    }
  }

  void pickOrRevert(boolean pick) throws SQLException {
    String from = pick || dice.oneIn(8) ? dice.among(world.lines().keySet()) : branch;
    int back = dice.below(3);
    Commit chosen = world.lines().get(from);
    for (int i = 0; i < back && !chosen.parents.isEmpty(); i++) {
      chosen = chosen.parent();
    }
    if (chosen.parents.isEmpty() || (pick && chosen.parents.size() > 1)) {
      return;
    }
    Commit commit = chosen;
    Commit target = world.branches.get(branch);
    Policy policy = policy();
    String operands = " REF %s~%d INTO %s%s".formatted(from, back, branch, policy.sql());
    if (isRefusedAsExpired((pick ? "CHERRY PICK" : "REVERT") + operands, commit, commit.parent())) {
      return;
    }
    Map<Integer, Table> result =
        pick
            ? apply("pick", "CHERRY PICK" + operands, policy, rules -> rules.pick(target, commit))
            : apply("revert", "REVERT" + operands, policy, rules -> rules.revert(target, commit));
    if (result == null) {
      World.require(false, world.hasMoved(branch), "whether a refusal makes a commit");
    } else {
      world.advance(
          branch,
          new Commit(result, List.of(target), pick ? commit : null, pick ? null : commit, null));
    }
  }

  private Policy policy() {
    return dice.oneIn(2) ? Policy.CANCEL : dice.among(List.of(Policy.values()));
  }

  /** Runs the statement and holds it to the rules. Returns null if it was refused or left out. */
  private Map<Integer, Table> apply(
      String kind, String sql, Policy policy, Function<CatalogMerge, Outcomes> rules)
      throws SQLException {
    Outcomes outcomes;
    try {
      outcomes = rules.apply(new CatalogMerge(policy, world));
    } catch (Unspecified open) {
      world.count("left open: " + open.getMessage());
      return null;
    }
    List<Map<String, Contents>> allowed = outcomes.states().stream().map(World::contents).toList();
    boolean done = world.database.attempt(sql, "VC001");
    world.count(kind + (done ? " done" : " refused") + (outcomes.isCertain() ? "" : " in doubt"));
    if (outcomes.rowByRow()) {
      world.count("both sides wrote to one table");
    }
    if (!done) {
      World.require(true, outcomes.mayRefuse(), "a refusal, where the rules give " + allowed);
      return null;
    }
    Map<String, Contents> found = world.database.catalog(branch);
    if (!allowed.contains(found)) {
      World.require(allowed.isEmpty() ? "a conflict" : allowed, found, "the " + kind);
    }
    return outcomes.states().get(allowed.indexOf(found));
  }
}
