package dev.anabranch.sqllogic.simulation;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Something that a client does once, what it was told, and what the model makes of that. */
interface Step {
  /** Whether a step moves its ref. */
  enum Landing {
    NEVER,
    MAYBE,
    ONCE
  }

  /**
   * An entry of the reflog.
   *
   * @param merged the second parent of {@code to}, if it has one
   */
  record Move(long record, String author, String ref, String from, String to, String merged) {}

  /** The ref that it reads or moves. */
  String ref();

  void run(Connection connection) throws SQLException;

  /** If it succeeded. {@code NEVER} also holds when it failed, and its outcome is unknown. */
  Landing landing();

  /** Where the ref must point after a move that this step made; null if nowhere. */
  default Commit replay(Move move, Window window) {
    throw new AssertionError("It cannot move a ref");
  }

  /** Whether it could succeed as it did, and leave the ref alone. */
  default boolean fits(Window window) {
    return true;
  }

  /** Whether it could fail like this with no fault and no vacuum. */
  default boolean mayFail(String state, Window window) {
    return state.startsWith("42") && window.lacks(ref());
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  static Commit child(Move move, Commit parent, Rows rows) {
    return new Commit(move.to(), rows, List.of(parent));
  }

  static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new AssertionError(otherwise);
    }
  }
}
