package dev.anabranch.database.transaction;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.lock.LockRequest;
import dev.anabranch.database.lock.LockedRead;
import dev.anabranch.database.temporary.TemporaryCatalog;
import dev.anabranch.storage.access.CatalogView;
import dev.anabranch.storage.access.Version;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.config.Isolation;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.UncommittedFiles;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of the warehouse, and the uncommitted writes made on it. Each ref is pinned to the
 * commit that it had when the transaction, or under {@code READ COMMITTED} the statement, first
 * read it.
 */
public final class Transaction implements TransactionWrites {
  private static final int LONGEST_MESSAGE = 500;

  private final SessionResources resources;
  private final PinnedRefs refs;
  private final ReadSet reads;
  private final UncommittedFiles files = new UncommittedFiles();
  private final Tables tables;
  private final List<LockRequest> lockRequests = new ArrayList<>(0);
  private List<Deletion> deletions = new ArrayList<>();
  private Isolation isolation;
  private boolean severalStatements;
  private boolean begun;
  private Written writes = Written.NONE;
  private @Nullable CatalogState temporary;
  private DeferredKeys deferred = DeferredKeys.NONE;

  /**
   * What the transaction has done on its branch.
   *
   * @param summaries one for each distinct statement, for the commit message. There are none if it
   *     has only locked rows.
   * @param rebased the state that the last rebase gave, if that recorded a {@code REPLAY}
   */
  record Written(
      @Nullable Revision branch,
      List<String> summaries,
      List<LockedRead> lockedReads,
      @Nullable CatalogState rebased) {
    static final Written NONE = new Written(null, List.of(), List.of(), null);
  }

  /** The state that a savepoint, or a failed statement, rolls back to. */
  record Mark(
      Written writes,
      List<Deletion> deletions,
      int deletionCount,
      int files,
      int locks,
      @Nullable CatalogState temporary,
      DeferredKeys deferred) {
    static Mark start() {
      return new Mark(Written.NONE, new ArrayList<>(), 0, 0, 0, null, DeferredKeys.NONE);
    }
  }

  /**
   * A {@code DELETE} from a table with no key, even one that removed no row. It becomes an
   * overwrite if the transaction later writes to its range.
   *
   * @param table the table after the statement
   * @param range the overwrite to record in that case
   * @param selection the exact predicate, if the range may be wider than it
   */
  public record Deletion(
      String branch, TableEntry table, TableChange range, @Nullable DeletePredicate selection) {}

  Transaction(SessionResources resources, Isolation isolation) {
    this.resources = resources;
    this.tables = resources.warehouse().tables().notingIn(files);
    this.refs = new PinnedRefs(resources, tables, files);
    this.reads = new ReadSet(resources.versions(), tables);
    this.isolation = isolation;
  }

  /**
   * Resolves a branch, a tag or a hash, optionally followed by {@code ~n}, in this transaction's
   * snapshot.
   */
  public Revision revision(String name) {
    return withWrites(refs.get(name, start -> headOf(revision(start))));
  }

  public Revision revision(Commit commit) {
    return Revision.of(refs.view(Version.of(commit)));
  }

  /** The attached catalog of this name, if there is one. */
  public Optional<Revision> otherCatalog(String name) {
    return refs.otherCatalog(name).map(this::withWrites);
  }

  @Override
  public Optional<Revision> temporary() {
    return Optional.ofNullable(resources.temporary()).map(this::withWrites);
  }

  public Revision openTemporary() {
    return withWrites(resources.openTemporary());
  }

  @Override
  public Revision latest(Revision revision) {
    return withWrites(revision.catalog());
  }

  private Revision withWrites(CatalogView catalog) {
    Revision written = writes.branch();
    return written != null && written.catalog() == catalog
        ? written
        : new Revision(catalog, catalog instanceof TemporaryCatalog ? temporary : null);
  }

  /** Its branch and its temporary objects, as far as it has changed them. */
  public List<Revision> edited() {
    Revision branch = writes.branch();
    return temporary == null
        ? (branch == null ? List.of() : List.of(branch))
        : Stream.concat(Stream.ofNullable(branch), temporary().stream()).toList();
  }

  /** Pins the branch to a head that the caller has just read. */
  void see(String branch, Commit head) {
    refs.pin(refs.viewOfBranch(branch, head));
  }

  /** Only reads of branches are recorded, since only they are validated at commit. */
  @Override
  public void recordRead(Revision revision, ReadScope scope, String key) {
    if (isolation == Isolation.SERIALIZABLE) {
      revision
          .catalog()
          .version()
          .filter(version -> version.kind() == Version.Kind.BRANCH)
          .ifPresent(branch -> reads.add(branch, scope, key));
    }
  }

  @Override
  public void recordReadOfRefs() {
    if (isolation == Isolation.SERIALIZABLE) {
      reads.addRefs(resources.versions().refs());
    }
  }

  @Override
  public boolean hasSeveralStatements() {
    return severalStatements;
  }

  public void expectSeveralStatements() {
    severalStatements = true;
  }

  @Override
  public void recordDeletion(
      Revision branch, TableEntry table, TableChange range, @Nullable DeletePredicate selection) {
    deletions.add(new Deletion(branch.name(), table, range, selection));
  }

  public List<Deletion> deletionsOn(Revision branch) {
    return deletions.stream()
        .filter(one -> branch.isVersioned() && one.branch().equals(branch.name()))
        .toList();
  }

  /** Fails unless this transaction may write there. */
  public void requireWritable(Revision revision) {
    revision.catalog().requireWritable();
    Revision written = writes.branch();
    if (written != null && !written.isOn(revision) && !revision.isTemporary()) {
      throw SqlState.INVALID_TRANSACTION_STATE.error(
          "A transaction or batch writes to one branch or attached catalog, and this one has written to %s, or locked rows there. Commit it before writing to %s.",
          written, revision);
    }
  }

  @Override
  public void write(Revision branch, CatalogState state, String summary) {
    requireWritable(branch);
    if (latest(branch).state().diff(state).isEmpty()) {
      return;
    }
    branch.catalog().stage(state);
    if (branch.isTemporary()) {
      temporary = state;
      return;
    }
    List<String> summaries = writes.summaries();
    if (!summaries.contains(summary) && summaries.size() < LONGEST_MESSAGE) {
      summaries = new ArrayList<>(summaries);
      summaries.add(summary);
    }
    writes =
        new Written(branch.withState(state), summaries, writes.lockedReads(), writes.rebased());
  }

  @Override
  public void lock(
      Revision branch, CatalogState state, List<LockRequest> requests, List<LockedRead> reads) {
    requireWritable(branch);
    List<LockedRead> all = Stream.concat(writes.lockedReads().stream(), reads.stream()).toList();
    writes = new Written(branch.withState(state), writes.summaries(), all, writes.rebased());
    lockRequests.addAll(requests);
  }

  /** The locks that the last statement asked for in so many words. */
  List<LockRequest> takeLockRequests() {
    List<LockRequest> taken = new ArrayList<>(lockRequests);
    lockRequests.clear();
    return taken;
  }

  public List<LockedRead> lockedReads() {
    return writes.lockedReads();
  }

  public DeferredKeys deferred() {
    return deferred;
  }

  public void setDeferred(DeferredKeys changed) {
    deferred = changed;
  }

  /** Lets the next read of each ref see its newest commit, but for the branch that it wrote to. */
  void forgetSnapshot() {
    begun = hasBegun();
    refs.clear();
    reads.clear();
    Optional.ofNullable(writes.branch()).ifPresent(written -> refs.pin(written.catalog()));
  }

  /** Goes on from a newer head of its branch. {@code state} is that head with its writes. */
  void moveTo(Commit head, CatalogState state) {
    Revision old = requireNonNull(writes.branch());
    Revision moved = new Revision(refs.viewOfBranch(old.name(), head), state);
    refs.pin(moved.catalog());
    boolean replayed =
        state.changes().stream().anyMatch(change -> change.kind() == TableChange.Kind.REPLAY);
    writes = new Written(moved, writes.summaries(), writes.lockedReads(), replayed ? state : null);
    List<Deletion> earlier = deletions;
    deletions = new ArrayList<>();
    for (Deletion one : earlier) {
      // Rows that others have added since are no refill of ours.
      TableEntry now = state.sameTable(one.table()).orElse(one.table());
      boolean same = old.state().sameTable(one.table()).filter(now::equals).isPresent();
      deletions.add(same ? one : new Deletion(one.branch(), now, one.range(), one.selection()));
    }
  }

  /** See {@link Written#rebased}. */
  public @Nullable CatalogState rebased() {
    return writes.rebased();
  }

  /**
   * Drops the snapshot before a command that takes effect at once, so that refs are read afresh.
   * Fails if there are uncommitted writes.
   */
  public void leaveSnapshot(String command) {
    Revision written = writes.branch();
    if (written != null) {
      throw SqlState.TRANSACTION_ACTIVE.error(
          "%s takes effect at once, and the transaction has uncommitted writes or locks on %s. COMMIT or ROLLBACK first.",
          command, written);
    }
    forgetSnapshot();
    begun = false;
  }

  /** Deletes the files that no commit may name. */
  void end() {
    files.discard();
  }

  /** Lets {@link #end} delete the files after all, if no commit can have landed. */
  void commitFailed(AnabranchException failure) {
    // An attached catalog judges that by itself.
    if (!writesUnversioned() && UncommittedFiles.surelyFailed(failure)) {
      files.withdraw();
    }
  }

  /** Whether it wrote to a catalog that has no branches, and so no lock to queue writers on. */
  boolean writesUnversioned() {
    Revision written = writes.branch();
    return written != null && !written.isVersioned();
  }

  /** Whether a vacuum has moved its horizon past the start of this transaction. */
  boolean isOvertaken() {
    return refs.areOvertaken();
  }

  long began() {
    return refs.began();
  }

  boolean hasBegun() {
    return begun || !refs.isEmpty();
  }

  public Isolation isolation() {
    return isolation;
  }

  void setIsolation(Isolation isolation) {
    this.isolation = isolation;
  }

  /** Whether it has anything to commit: locks alone are not worth a commit. */
  boolean hasWrites() {
    return !writes.summaries().isEmpty();
  }

  /** Call it when the commit has landed. */
  void publishTemporary() {
    if (temporary != null) {
      resources.openTemporary().publish(temporary);
    }
  }

  /** The branch that was written to, with the state that is to be committed. */
  @Nullable Revision written() {
    return writes.branch();
  }

  String message() {
    return StringUtils.abbreviate(String.join("; ", writes.summaries()), LONGEST_MESSAGE);
  }

  ReadSet reads() {
    return reads;
  }

  public UncommittedFiles files() {
    return files;
  }

  @Override
  public Tables tables() {
    return tables;
  }

  Mark mark() {
    return new Mark(
        writes,
        deletions,
        deletions.size(),
        files.count(),
        resources.locks().count(),
        temporary,
        deferred);
  }

  boolean isAt(Mark mark) {
    return writes == mark.writes();
  }

  /** Undoes all but the locks. */
  void restore(Mark mark) {
    writes = mark.writes();
    Optional.ofNullable(writes.branch()).ifPresent(written -> refs.pin(written.catalog()));
    deletions = mark.deletions();
    deletions.subList(mark.deletionCount(), deletions.size()).clear();
    temporary = mark.temporary();
    deferred = mark.deferred();
    lockRequests.clear();
    files.discardFrom(mark.files());
    reads.widenToRows();
  }
}
