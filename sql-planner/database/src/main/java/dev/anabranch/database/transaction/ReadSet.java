package dev.anabranch.database.transaction;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.storage.access.Version;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.VersionStore;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a serializable transaction has read on branches. None of it may change before it commits.
 */
final class ReadSet {
  private final VersionStore versions;
  private final Tables tables;
  private final Map<String, Branch> branches = new LinkedHashMap<>();
  private @Nullable List<Ref> listedRefs;

  /** {@code key} is empty for a scope that is not about one entry. */
  private record Read(ReadScope scope, String key) {}

  /** The reads on one branch, and the newest commit at which they are known to hold. */
  private static final class Branch {
    final Set<Read> reads = new LinkedHashSet<>();
    Commit validAt;

    Branch(Commit validAt) {
      this.validAt = validAt;
    }
  }

  ReadSet(VersionStore versions, Tables tables) {
    this.versions = versions;
    this.tables = tables;
  }

  void add(Version branch, ReadScope scope, String key) {
    branches
        .computeIfAbsent(branch.name(), name -> new Branch(branch.commit()))
        .reads
        .add(new Read(scope, key));
  }

  /** Notes a listing of all refs. Only the first counts, since any change to it is a conflict. */
  void addRefs(List<Ref> refs) {
    if (listedRefs == null) {
      listedRefs = refs;
    }
  }

  /**
   * Counts each table that was only named as read in full. An insert reads no rows as long as it
   * stands, but one that is undone has still told whether its key was taken.
   */
  void widenToRows() {
    for (Branch branch : branches.values()) {
      for (Read read : List.copyOf(branch.reads)) {
        if (read.scope() == ReadScope.DEFINITION) {
          branch.reads.add(new Read(ReadScope.ROWS, read.key()));
        }
      }
    }
  }

  void clear() {
    branches.clear();
    listedRefs = null;
  }

  /** The heads of the other branches, as of the last {@link #validate}. */
  Map<String, Hash> headsBeside(String written) {
    if (branches.isEmpty() && listedRefs == null) {
      return Map.of();
    }
    Map<String, Hash> heads = new HashMap<>();
    branches.forEach((name, branch) -> heads.put(name, branch.validAt.hash()));
    if (listedRefs != null) {
      listedRefs.forEach(ref -> heads.put(ref.name(), ref.hash()));
    }
    heads.remove(written);
    return heads;
  }

  /** Whether the reads on this branch plainly hold at {@code head}. It walks no history. */
  boolean holdAt(String name, Commit head) {
    Branch branch = branches.get(name);
    return listedRefs == null
        && (branch == null
            || branch.reads.stream().allMatch(read -> holds(read, branch.validAt, head)));
  }

  /** Fails with {@code 40001} if anything has changed, by {@code head} or on any other branch. */
  void validate(String written, Commit head) {
    if (listedRefs != null
        && !(listedRefs.equals(versions.refs())
            && listedRefs.stream()
                .anyMatch(ref -> ref.name().equals(written) && ref.hash().equals(head.hash())))) {
      throw changed("the list of branches and tags");
    }
    branches.forEach(
        (name, branch) -> {
          Commit now = name.equals(written) ? head : headOf(name);
          for (Read read : branch.reads) {
            if (!holds(read, branch.validAt, now)
                && !(read.scope() == ReadScope.ROWS
                    && onlyCompacted(read.key(), branch.validAt, now))) {
              throw changed(describe(read, branch.validAt, now) + " on branch '" + name + "'");
            }
          }
          branch.validAt = now;
        });
  }

  private Commit headOf(String branch) {
    return versions.commitOf(
        versions.findRef(branch).orElseThrow(() -> changed("branch '" + branch + "'")).hash());
  }

  private static AnabranchException changed(String what) {
    return SqlState.LOST_RACE.error(
        "This serializable transaction read %s, which has changed since. Run it again.", what);
  }

  private String describe(Read read, Commit then, Commit now) {
    return switch (read.scope()) {
      case DEFINITION, ROWS, FILES ->
          requireNonNullElse(entry(then, read.key()), entry(now, read.key())).displayName();
      case CATALOG -> "the list of objects";
      case HEAD -> "the history";
    };
  }

  private boolean holds(Read read, Commit then, Commit now) {
    return then.equals(now)
        || switch (read.scope()) {
          case DEFINITION -> definedAlike(entry(then, read.key()), entry(now, read.key()));
          case ROWS, FILES -> Objects.equals(entry(then, read.key()), entry(now, read.key()));
          case CATALOG ->
              versions.stateOf(then).diff(versions.stateOf(now)).stream()
                  .allMatch(change -> definedAlike(change.before(), change.after()));
          case HEAD -> false;
        };
  }

  private boolean definedAlike(@Nullable CatalogEntry before, @Nullable CatalogEntry after) {
    return Objects.equals(before, after)
        || (before instanceof TableEntry old
            && after instanceof TableEntry table
            && old.stored(table.handle(), table.loads()).equals(table)
            && tables.load(old).shape().equals(tables.load(table).shape()));
  }

  /**
   * Whether every commit from {@code then} to {@code now} left the object alone, or only compacted
   * it.
   */
  private boolean onlyCompacted(String key, Commit then, Commit now) {
    Commit commit = now;
    while (commit.generation() > then.generation()) {
      Commit parent = versions.commitOf(commit.parents().get(0));
      CatalogEntry entry = entry(commit, key);
      if (!Objects.equals(entry, entry(parent, key))
          && !(entry instanceof TableEntry table && isRewrite(commit, table))) {
        return false;
      }
      commit = parent;
    }
    return commit.equals(then);
  }

  private static boolean isRewrite(Commit commit, TableEntry table) {
    return commit.changes().stream()
        .filter(change -> change.table().equals(table.id()))
        .map(TableChange::kind)
        .distinct()
        .toList()
        .equals(List.of(TableChange.Kind.REWRITE));
  }

  private @Nullable CatalogEntry entry(Commit commit, String key) {
    return versions.stateOf(commit).entry(key).orElse(null);
  }
}
