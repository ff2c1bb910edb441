package dev.anabranch.database.transaction;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.parse.At;
import dev.anabranch.storage.attached.AttachedTransaction;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.version.VersionStore;
import org.jspecify.annotations.Nullable;

/**
 * A ref, a commit or an attached catalog as a transaction sees it.
 *
 * @param name a branch's or a tag's name; for any other commit, its hash
 * @param head absent in an attached catalog, which has no commits
 * @param state the commit's, plus the transaction's own writes
 * @param vacuumed whether only its place in the history is left
 */
public record Revision(
    String name,
    At.Kind kind,
    @Nullable Commit head,
    CatalogState state,
    boolean vacuumed,
    @Nullable AttachedTransaction attached) {
  /** No ref's name holds this. */
  static final String ATTACHED = "~";

  /** The head of a ref, which no vacuum takes. */
  static Revision ofRef(String name, At.Kind kind, Commit head, VersionStore versions) {
    return new Revision(name, kind, head, versions.stateOf(head), false, null);
  }

  static Revision of(AttachedTransaction catalog) {
    return new Revision(
        ATTACHED + catalog.name(), At.Kind.REF, null, catalog.start(), false, catalog);
  }

  public static Revision of(Commit commit, VersionStore versions) {
    return new Revision(
        commit.hash().hex(),
        At.Kind.COMMIT,
        commit,
        versions.stateOf(commit),
        !versions.horizon().retains(commit),
        null);
  }

  public Commit commit() {
    requireVersioned();
    return requireNonNull(head);
  }

  public void requireVersioned() {
    if (attached != null) {
      throw Position.unversioned(attached.name());
    }
  }

  @Override
  public CatalogState state() {
    if (vacuumed) {
      throw Horizon.vacuumed(commit());
    }
    return state;
  }

  public Revision withState(CatalogState other) {
    return new Revision(name, kind, head, other, false, attached);
  }

  public void requireBranch() {
    if (kind != At.Kind.BRANCH) {
      throw SqlState.READ_ONLY.error(
          "Nothing can be written to %s. Create a branch from it, or USE BRANCH to go to one.",
          this);
    }
  }

  /** How messages speak of it. */
  @Override
  public String toString() {
    if (attached != null) {
      return "catalog '" + attached.name() + "'";
    }
    return kind == At.Kind.COMMIT
        ? "commit " + commit().hash().abbreviated()
        : Names.fold(kind.name()) + " '" + name + "'";
  }
}
