package dev.anabranch.storage.access;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;

/**
 * A point in a catalog's history.
 *
 * @param name a branch's or a tag's name; for any other commit, its hash
 */
public record Version(String name, Kind kind, Commit commit) {
  /** How the commit was reached. */
  public enum Kind {
    BRANCH,
    TAG,
    /** A remote's branch. */
    REMOTE,
    COMMIT
  }

  public static Version of(Commit commit) {
    return new Version(commit.hash().hex(), Kind.COMMIT, commit);
  }

  /** The error for asking a catalog without versions for one. */
  public static AnabranchException absentFrom(String catalog) {
    return SqlState.NOT_SUPPORTED.error(
        "The catalog '%s' has no branches or commits. Name its tables as %s.schema.table; REGISTER TABLE brings one under version control.",
        catalog, catalog);
  }

  public void requireBranch() {
    if (kind != Kind.BRANCH) {
      throw SqlState.READ_ONLY.error(
          "Nothing can be written to %s. Create a branch from it, or USE BRANCH to go to one.",
          this);
    }
  }

  /** What messages call it. */
  @Override
  public String toString() {
    return kind == Kind.COMMIT
        ? "commit " + commit.hash().abbreviated()
        : (kind == Kind.REMOTE ? "remote branch" : Names.fold(kind.name())) + " '" + name + "'";
  }
}
