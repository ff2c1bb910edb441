package dev.anabranch.sqllogic.simulation;

import static dev.anabranch.sqllogic.simulation.Step.execute;
import static dev.anabranch.sqllogic.simulation.Step.require;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads all tables, changes some rows, may read again, and commits or rolls back. */
final class Transaction implements Step {
  enum Manner {
    PLAIN,
    READS_AGAIN,
    SERIALIZABLE,
    ROLLS_BACK
  }

  private final String branch;
  private final List<Change> changes;
  private final Manner manner;
  private final List<Long> identities = new ArrayList<>();
  private Rows snapshot;
  private Rows written;
  private boolean wrote;
  private boolean duplicate;
  private boolean sent;

  Transaction(String branch, List<Change> changes, Manner manner) {
    this.branch = branch;
    this.changes = changes;
    this.manner = manner;
  }

  @Override
  public String ref() {
    return branch;
  }

  /** The values that it was given for the identity column, whether or not it committed. */
  List<Long> identities() {
    return identities;
  }

  @Override
  public void run(Connection connection) throws SQLException {
    execute(
        connection, manner == Manner.SERIALIZABLE ? "BEGIN ISOLATION LEVEL SERIALIZABLE" : "BEGIN");
    try {
      snapshot = Rows.read(connection, branch);
      written = snapshot;
      for (Change change : changes) {
        write(connection, change);
      }
      if (manner == Manner.READS_AGAIN) {
        written.require(Rows.read(connection, branch), "The snapshot with its own writes");
      }
      if (manner != Manner.ROLLS_BACK) {
        sent = true;
        execute(connection, "COMMIT");
      }
    } finally {
      if (!sent) {
        execute(connection, "ROLLBACK");
      }
    }
  }

  private void write(Connection connection, Change change) throws SQLException {
    long count = change.countIn(written);
    duplicate = change.isDuplicateIn(written);
    if (Table.of(change.first()) == Table.NUMBERED) {
      long identity = insertNumbered(connection, change.first());
      identities.add(identity);
      written = new Change(change.verb(), change.first(), change.last(), identity).applyTo(written);
    } else {
      require(
          change.execute(connection, branch) == count, change + " had " + count + " rows to write");
      written = change.applyTo(written);
    }
    wrote |= count > 0;
  }

  private long insertNumbered(Connection connection, long id) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          "INSERT INTO numbered AT BRANCH %s (id) VALUES (%d)".formatted(branch, id),
          Statement.RETURN_GENERATED_KEYS);
      ResultSet keys = statement.getGeneratedKeys();
      require(keys.next(), "No key was generated");
      return keys.getLong(1);
    }
  }

  @Override
  public Landing landing() {
    if (!sent || !wrote) {
      return Landing.NEVER;
    }
    return written.equals(snapshot) ? Landing.MAYBE : Landing.ONCE;
  }

  @Override
  public Commit replay(Move move, Window window) {
    require(fits(window), "Its snapshot was never the branch's state");
    Commit parent = window.parent(branch);
    Set<Long> changed = snapshot.diff(written);
    for (long id : changed) {
      require(parent.rows.agrees(snapshot, id), "It lost an update of row " + id);
    }
    if (manner == Manner.SERIALIZABLE) {
      snapshot.require(parent.rows, "What a serializable transaction read");
    }
    return Step.child(move, parent, parent.rows.with(changed, written));
  }

  @Override
  public boolean fits(Window window) {
    return window.heads(branch).stream().anyMatch(head -> head.rows.equals(snapshot));
  }

  @Override
  public boolean mayFail(String state, Window window) {
    return switch (state) {
      case "23505" -> duplicate && fits(window);
      case "40001" -> sent && fits(window) && (window.lacks(branch) || hadRival(window));
      default -> Step.super.mayFail(state, window);
    };
  }

  /** Changes to other rows are no reason for a conflict, and nor is moving rows between files. */
  private boolean hadRival(Window window) {
    List<Commit> heads = window.heads(branch);
    if (manner == Manner.SERIALIZABLE) {
      return heads.size() > 1;
    }
    return heads.stream()
        .anyMatch(
            head ->
                changes.stream().anyMatch(change -> !change.seesTheSameIn(head.rows, snapshot)));
  }

  @Override
  public String toString() {
    return "Transaction %s %s %s on %s".formatted(branch, manner, changes, snapshot);
  }
}
