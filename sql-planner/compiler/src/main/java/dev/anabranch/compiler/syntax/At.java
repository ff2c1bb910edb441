package dev.anabranch.compiler.syntax;

import org.jspecify.annotations.Nullable;

/** Which version of a table to use: what follows {@code AT}. */
public sealed interface At {
  /** The word before a ref's name. {@code REF} takes a branch, a tag or a hash. */
  enum Kind {
    BRANCH,
    TAG,
    COMMIT,
    REF
  }

  /** A commit, by a name that may end in {@code ~n}, and optionally as of a time. */
  record Ref(Kind kind, Argument name, @Nullable Argument asOf) implements At {
    public static Ref named(String name) {
      return new Ref(Kind.REF, new Argument.Text(name), null);
    }
  }

  /** One of a table's Iceberg snapshots. */
  record Snapshot(Argument id) implements At {}

  /** The connection's ref as it was at a time. */
  record Timestamp(Argument time) implements At {}
}
