package dev.anabranch.compiler.syntax;

import java.util.List;

/**
 * A clause such as {@code FOR UPDATE OF t SKIP LOCKED}.
 *
 * @param tables the names after {@code OF}; none means all
 */
public record Locking(LockMode mode, List<String> tables, Wait waiting) {
  /** What to do about a lock that another transaction holds. */
  public enum Wait {
    WAIT,
    SKIP_LOCKED,
    NOWAIT
  }
}
