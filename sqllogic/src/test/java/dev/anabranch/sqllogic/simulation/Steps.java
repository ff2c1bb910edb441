package dev.anabranch.sqllogic.simulation;

import static dev.anabranch.sqllogic.simulation.Step.child;
import static dev.anabranch.sqllogic.simulation.Step.execute;
import static dev.anabranch.sqllogic.simulation.Step.require;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** The steps that are one statement each. */
final class Steps {
  private Steps() {}

  static final class Read implements Step {
    private final String ref;
    private Rows rows;

    Read(String ref) {
      this.ref = ref;
    }

    @Override
    public String ref() {
      return ref;
    }

    @Override
    public void run(Connection connection) throws SQLException {
      rows = Rows.read(connection, ref);
    }

    @Override
    public Landing landing() {
      return Landing.NEVER;
    }

    @Override
    public boolean fits(Window window) {
      return window.heads(ref).stream().anyMatch(head -> head.rows.equals(rows));
    }

    @Override
    public String toString() {
      return "Read " + ref + ": " + rows;
    }
  }

  static final class Write implements Step {
    private static final int UNKNOWN = -1;

    private final String branch;
    private final Change change;
    private int count = UNKNOWN;

    Write(String branch, Change change) {
      this.branch = branch;
      this.change = change;
    }

    @Override
    public String ref() {
      return branch;
    }

    @Override
    public void run(Connection connection) throws SQLException {
      count = change.execute(connection, branch);
    }

    @Override
    public Landing landing() {
      return count == 0 ? Landing.NEVER : Landing.ONCE;
    }

    @Override
    public Commit replay(Move move, Window window) {
      Commit parent = window.parent(branch);
      long expected = change.countIn(parent.rows);
      require(
          expected > 0 && (count == UNKNOWN || count == expected),
          "It had " + expected + " rows to write");
      return child(move, parent, change.applyTo(parent.rows));
    }

    @Override
    public boolean fits(Window window) {
      return window.heads(branch).stream().anyMatch(head -> change.countIn(head.rows) == 0);
    }

    @Override
    public boolean mayFail(String state, Window window) {
      return state.equals("23505")
          ? window.heads(branch).stream().anyMatch(head -> change.isDuplicateIn(head.rows))
          : Step.super.mayFail(state, window);
    }

    @Override
    public String toString() {
      return "Write " + branch + " " + change + ": " + count;
    }
  }

  /** The type is {@code BRANCH} or {@code TAG}. */
  record Create(String type, String ref, String source) implements Step {
    @Override
    public void run(Connection connection) throws SQLException {
      execute(connection, "CREATE %s %s AT BRANCH %s".formatted(type, ref, source));
    }

    @Override
    public Landing landing() {
      return Landing.ONCE;
    }

    @Override
    public Commit replay(Move move, Window window) {
      require(move.from() == null, "The ref existed");
      return headWithHash(window, source, move.to());
    }

    @Override
    public boolean mayFail(String state, Window window) {
      return state.startsWith("42") && (window.lacks(source) || !window.heads(ref).isEmpty());
    }
  }

  record Drop(String ref) implements Step {
    @Override
    public void run(Connection connection) throws SQLException {
      execute(connection, "DROP BRANCH " + ref + " FORCE");
    }

    @Override
    public Landing landing() {
      return Landing.ONCE;
    }

    @Override
    public Commit replay(Move move, Window window) {
      return null;
    }
  }

  record Merge(String source) implements Step {
    @Override
    public String ref() {
      return "main";
    }

    @Override
    public void run(Connection connection) throws SQLException {
      execute(connection, "MERGE BRANCH " + source + " INTO main");
    }

    @Override
    public Landing landing() {
      return Landing.MAYBE;
    }

    @Override
    public Commit replay(Move move, Window window) {
      Commit ours = window.parent("main");
      Commit theirs = headWithHash(window, source, move.merged());
      Rows base = ours.baseWith(theirs).rows;
      Set<Long> changed = base.diff(theirs.rows);
      for (long id : changed) {
        require(
            ours.rows.agrees(base, id) || ours.rows.agrees(theirs.rows, id),
            "Row " + id + " conflicts");
      }
      return new Commit(move.to(), ours.rows.with(changed, theirs.rows), List.of(ours, theirs));
    }

    @Override
    public boolean fits(Window window) {
      return window.heads(source).stream().anyMatch(window.parent("main").ancestors()::contains);
    }

    @Override
    public boolean mayFail(String state, Window window) {
      return state.equals("VC001")
          ? window.heads("main").stream()
              .anyMatch(
                  ours -> window.heads(source).stream().anyMatch(theirs -> clash(ours, theirs)))
          : state.startsWith("42") && window.lacks(source);
    }

    /** Without a key, even the same change on both sides may conflict. */
    private static boolean clash(Commit ours, Commit theirs) {
      Rows base = ours.baseWith(theirs).rows;
      return base.diff(theirs.rows).stream()
          .filter(id -> !ours.rows.agrees(base, id))
          .anyMatch(id -> Table.of(id) == Table.KEYLESS || !ours.rows.agrees(theirs.rows, id));
    }
  }

  record Optimize(String ref, Table table) implements Step {
    @Override
    public void run(Connection connection) throws SQLException {
      execute(connection, "OPTIMIZE TABLE " + table + " AT BRANCH " + ref);
    }

    @Override
    public Landing landing() {
      return Landing.MAYBE;
    }

    @Override
    public Commit replay(Move move, Window window) {
      return child(move, window.parent(ref), window.parent(ref).rows);
    }
  }

  /** A statement that changes no ref and no row. */
  record Maintain(String sql) implements Step {
    static final Maintain VACUUM = new Maintain("VACUUM CATALOG RETAIN 0 SECONDS");

    @Override
    public String ref() {
      return "main";
    }

    @Override
    public void run(Connection connection) throws SQLException {
      execute(connection, sql);
    }

    @Override
    public Landing landing() {
      return Landing.NEVER;
    }
  }

  private static Commit headWithHash(Window window, String ref, String hash) {
    return window.heads(ref).stream()
        .filter(head -> head.hash.equals(hash))
        .findAny()
        .orElseThrow(() -> new AssertionError(hash + " was not the head of " + ref + " then"));
  }
}
