package dev.anabranch.database.transaction;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a transaction into one commit, or fails with {@code 40001} and changes nothing. */
final class Committer {
  private final SessionResources resources;
  private final CommitSteps steps;

  Committer(SessionResources resources, CommitSteps steps) {
    this.resources = resources;
    this.steps = steps;
  }

  Optional<Commit> commit(
      Transaction transaction, @Nullable String message, Cancellation cancellation) {
    return cancellation.during(() -> commitWrites(transaction, message, cancellation));
  }

  private Optional<Commit> commitWrites(
      Transaction transaction, @Nullable String message, Cancellation cancellation) {
    Revision written = transaction.written();
    if (written == null) {
      return Optional.empty();
    }
    Revision complete = complete(written, transaction, cancellation);
    return written
        .catalog()
        .commit(
            complete.state(),
            head -> {
              resources.versions().horizon().requireFilesRetained(written.state());
              requireReadsUnchanged(transaction, written.name(), head);
              CatalogState state =
                  head.hash().equals(written.commit().hash())
                      ? complete.state()
                      : steps.rebase(head, complete, transaction, cancellation);
              return CommitDraft.of(state, message == null ? transaction.message() : message);
            },
            cancellation);
  }

  /** The written revision, with its implied overwrites recorded. */
  Revision complete(Revision written, Transaction transaction, Cancellation cancellation) {
    return transaction.deletionsOn(written).isEmpty()
        ? written
        : written.withState(steps.recordImpliedOverwrites(written, transaction, cancellation));
  }

  private void requireReadsUnchanged(
      Transaction transaction, String writtenBranch, Commit writtenHead) {
    for (Transaction.Read read : transaction.reads()) {
      Commit then = transaction.revision(read.branch()).commit();
      Commit now =
          read.branch().equals(writtenBranch)
              ? writtenHead
              : resources.history().resolve(read.branch());
      Optional<CatalogEntry> before = entry(then, read.key());
      Optional<CatalogEntry> after = entry(now, read.key());
      if (!before.equals(after) && !onlyCompacted(read.key(), then, now)) {
        throw SqlState.LOST_RACE.error(
            "This serializable transaction read %s on branch '%s', which has changed since. Run it again.",
            before.or(() -> after).orElseThrow().displayName(), read.branch());
      }
    }
  }

  /**
   * Whether every commit from {@code then} to {@code now} left the object alone, or only compacted
   * it.
   */
  private boolean onlyCompacted(String key, Commit then, Commit now) {
    Commit commit = now;
    while (commit.generation() > then.generation()) {
      Commit parent = resources.versions().commitOf(commit.parents().get(0));
      Optional<CatalogEntry> entry = entry(commit, key);
      if (!entry.equals(entry(parent, key))
          && !(entry.orElse(null) instanceof TableEntry table && isRewrite(commit, table))) {
        return false;
      }
      commit = parent;
    }
    return commit.hash().equals(then.hash());
  }

  private static boolean isRewrite(Commit commit, TableEntry table) {
    return commit.changes().stream()
        .filter(change -> change.table().equals(table.id()))
        .map(TableChange::kind)
        .distinct()
        .toList()
        .equals(List.of(TableChange.Kind.REWRITE));
  }

  private Optional<CatalogEntry> entry(Commit commit, String key) {
    return resources.versions().stateOf(commit).entry(key);
  }
}
