package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.SqlState;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A name for a commit. Branches and tags share one set of case-sensitive names.
 *
 * @param isProtected whether it moves only by checked merges: see {@link #requireAccepts}
 * @param expires the time from which a vacuum drops it
 */
public record Ref(
    String name, Type type, Hash hash, boolean isProtected, @Nullable Instant expires) {
  /** The branch that every warehouse has. */
  public static final String MAIN = "main";

  private static final int LONGEST_NAME = 255;

  /** Only a branch takes commits. */
  public enum Type {
    BRANCH("branch"),
    TAG("tag"),
    /** A remote's branch, as it was last fetched or pushed. */
    REMOTE("remote branch");

    private final String noun;

    Type(String noun) {
      this.noun = noun;
    }

    /** The word for messages. */
    public String noun() {
      return noun;
    }
  }

  public Ref(String name, Type type, Hash hash) {
    this(name, type, hash, false, null);
  }

  public Ref requireBranch() {
    if (type != Type.BRANCH) {
      throw SqlState.READ_ONLY.error(
          "'%s' is a %s, which takes no commits. Create a branch from it.", name, type.noun());
    }
    return this;
  }

  public void requireDroppable() {
    requireUnprotected("it cannot be dropped");
    if (name.equals(MAIN)) {
      throw SqlState.INVALID_STATEMENT.error(
          "The branch 'main' cannot be dropped. ALTER BRANCH main ASSIGN moves it.");
    }
  }

  /** {@code consequence} completes "The branch is protected, so ...". */
  public void requireUnprotected(String consequence) {
    if (isProtected) {
      throw SqlState.NOT_PERMITTED.error(
          "The branch '%s' is protected, so %s. Make the change on another branch and merge that, or run ALTER BRANCH ... UNPROTECT.",
          name, consequence);
    }
  }

  public void requireWritable() {
    requireUnprotected("it takes no direct write");
  }

  /** A protected branch takes only compactions, and merges whose checks have run. */
  void requireAccepts(CommitDraft draft, Supplier<CatalogState> head) {
    if (!isProtected) {
      return;
    }
    if (!draft.isMerge() && !draft.onlyMovesRowsOf(head.get())) {
      requireWritable();
    }
    if (draft.checksSkipped() && !draft.onlyReplacedChecksSkipped()) {
      requireUnprotected("a merge into it may skip only a check that the source has replaced");
    }
  }

  /** A protected branch outlives its time. */
  public boolean hasExpired(Instant now) {
    return !isProtected && expires != null && !expires.isAfter(now);
  }

  public Ref at(Hash other) {
    return new Ref(name, type, other, isProtected, expires);
  }

  Ref withProtection(boolean on) {
    return new Ref(name, type, hash, on, expires);
  }

  public static void checkName(String name) {
    if (name.length() > LONGEST_NAME) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "The name of a branch or tag has at most %d characters.", LONGEST_NAME);
    }
    if (name.isBlank() || name.chars().anyMatch(c -> c == '~' || Character.isISOControl(c))) {
      throw SqlState.INVALID_NAME.error(
          "'%s' cannot name a branch or tag: a name is not blank, and has no '~' or control"
              + " character.",
          name);
    }
  }
}
