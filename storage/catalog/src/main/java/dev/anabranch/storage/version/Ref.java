package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.SqlState;
import java.util.Locale;

/** A name for a commit. Branches and tags share one set of case-sensitive names. */
public record Ref(String name, Type type, Hash hash) {
  /** The branch that every warehouse has. */
  public static final String MAIN = "main";

  private static final int LONGEST_NAME = 255;

  /** Only a branch takes commits. */
  public enum Type {
    BRANCH,
    TAG;

    /** The word for messages. */
    public String noun() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public Ref requireBranch() {
    if (type != Type.BRANCH) {
      throw SqlState.READ_ONLY.error(
          "'%s' is a tag, which takes no commits. Create a branch from it.", name);
    }
    return this;
  }

  public void requireDroppable() {
    if (name.equals(MAIN)) {
      throw SqlState.INVALID_STATEMENT.error(
          "The branch 'main' cannot be dropped. ALTER BRANCH main ASSIGN moves it.");
    }
  }

  public Ref at(Hash other) {
    return new Ref(name, type, other);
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
