package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.syntax.Argument;
import dev.anabranch.compiler.syntax.At;
import dev.anabranch.database.statement.VersionContext;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.version.Ref;
import org.jspecify.annotations.Nullable;

/**
 * Checks that the ref commands share: that a ref is of the stated kind, and that its head is the
 * expected one.
 */
public final class RefChecks {
  private RefChecks() {}

  static Ref.Type typeOf(At.Kind kind) {
    return kind == At.Kind.TAG ? Ref.Type.TAG : Ref.Type.BRANCH;
  }

  public static Ref require(Ref ref, At.Kind kind) {
    if (ref.type() == Ref.Type.REMOTE) {
      throw SqlState.READ_ONLY.error(
          "'%s' is a remote's branch, which only FETCH, PULL and PUSH change. DROP REMOTE removes it.",
          ref.name());
    }
    if (ref.type() != typeOf(kind)) {
      throw SqlState.WRONG_OBJECT_TYPE.error(
          "'%s' is a %s, not a %s. Write %s before it.",
          ref.name(), ref.type().noun(), typeOf(kind).noun(), ref.type());
    }
    return ref;
  }

  /** The commit that an {@code AT COMMIT} clause names, if there is one. */
  static @Nullable Hash expected(VersionContext context, @Nullable Argument hash) {
    return hash == null ? null : context.history().resolve(context.arguments().text(hash)).hash();
  }

  static void requireUnmoved(String name, Hash head, @Nullable Hash expected) {
    if (expected != null && !expected.equals(head)) {
      throw SqlState.LOST_RACE.error(
          "'%s' is at commit %s, not at %s. SHOW LOG AT REF shows what has happened to it.",
          name, head.abbreviated(), expected.abbreviated());
    }
  }
}
