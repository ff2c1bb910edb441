package dev.anabranch.database.history.trail;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.VersionStore;
import org.jspecify.annotations.Nullable;

/** A merge, seen from a route that goes on to {@code parent}. It brought in {@code source}. */
public record Fork(Hash merge, Hash parent, Hash source) {

  /** Null unless the commit shows another parent than this one. */
  static @Nullable Fork at(Commit commit, Hash parent) {
    return commit.shownParents().stream()
        .filter(other -> !other.equals(parent))
        .findFirst()
        .map(other -> new Fork(commit.hash(), parent, other))
        .orElse(null);
  }

  /** From the merge through its source, as far as the merge base. */
  public Route toBase(VersionStore versions) {
    Commit head = versions.commitOf(source);
    return new History(versions)
        .mergeBases(versions.commitOf(parent), head).stream()
            .findFirst()
            .flatMap(base -> Route.between(head, base, versions))
            .orElse(Route.WHOLE)
            .from(versions.commitOf(merge), source);
  }

  /** From the merge to its source. */
  public Route toSource(VersionStore versions) {
    Commit head = versions.commitOf(source);
    return Route.between(head, head, versions).orElseThrow().from(versions.commitOf(merge), source);
  }

  /** From the merge through its source, to the first commit. */
  public Route toStart(VersionStore versions) {
    return Route.WHOLE.from(versions.commitOf(merge), source);
  }
}
