package dev.anabranch.compiler.parse;

import org.jspecify.annotations.Nullable;

/** The statements that begin, mark and end transactions. */
public sealed interface Control extends Syntax {
  /** With no isolation level, the connection's applies. */
  record Begin(@Nullable Boolean serializable) implements Control {}

  record Commit(@Nullable Argument message) implements Control {}

  record Rollback() implements Control {}

  record Savepoint(String name) implements Control {}

  record RollbackTo(String name) implements Control {}

  record Release(String name) implements Control {}
}
