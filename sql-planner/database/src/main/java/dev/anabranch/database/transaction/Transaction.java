package dev.anabranch.database.transaction;

import dev.anabranch.storage.access.CatalogView;
import dev.anabranch.storage.access.Version;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.UncommittedFiles;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.warehouse.WarehouseView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of the warehouse, and the uncommitted writes made on it. Each ref is pinned to the
 * commit that it had when the transaction first read it.
 */
public final class Transaction implements TransactionWrites {
  private static final int LONGEST_MESSAGE = 500;

  private final SessionResources resources;
  private final Map<String, WarehouseView> refs = new HashMap<>();
  private final Map<String, CatalogView> otherCatalogs = new HashMap<>();
  private final ReadSet reads;
  private final UncommittedFiles files = new UncommittedFiles();
  private final Tables tables;
  private final List<Deletion> deletions = new ArrayList<>();
  private boolean serializable;
  private boolean severalStatements;
  private Written writes = Written.NONE;

  /** The writes so far, and a summary of each distinct statement for the commit message. */
  record Written(@Nullable Revision branch, List<String> summaries) {
    static final Written NONE = new Written(null, List.of());
  }

  /** The state that a savepoint, or a failed statement, rolls back to. */
  record Mark(Written writes, int deletions, int files) {}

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

  Transaction(SessionResources resources, boolean serializable) {
    this.resources = resources;
    this.tables = resources.warehouse().tables().notingIn(files);
    this.reads = new ReadSet(resources.versions(), tables);
    this.serializable = serializable;
  }

  /**
   * Resolves a branch, a tag or a hash, optionally followed by {@code ~n}, in this transaction's
   * snapshot.
   */
  public Revision revision(String name) {
    WarehouseView known = refs.get(name);
    if (known == null) {
      known = view(resolve(name));
      refs.put(name, known);
    }
    return withWrites(known);
  }

  public Revision revision(Commit commit) {
    return Revision.of(view(Version.of(commit)));
  }

  /** The attached catalog of this name, if there is one. */
  public Optional<Revision> otherCatalog(String name) {
    return Optional.ofNullable(otherCatalogs.get(Names.fold(name)))
        .or(() -> resources.attached().begin(name, files))
        .map(
            catalog -> {
              otherCatalogs.put(catalog.name(), catalog);
              return withWrites(catalog);
            });
  }

  @Override
  public Revision latest(Revision revision) {
    return withWrites(revision.catalog());
  }

  private Revision withWrites(CatalogView catalog) {
    Revision written = writes.branch();
    return written != null && written.catalog() == catalog ? written : Revision.of(catalog);
  }

  private WarehouseView view(Version version) {
    return new WarehouseView(resources.versions(), tables, version);
  }

  private Version resolve(String name) {
    Optional<Commit> ancestor =
        resources.history().asAncestor(name, start -> headOf(revision(start)));
    if (ancestor.isPresent()) {
      return Version.of(ancestor.get());
    }
    Optional<Ref> ref = resources.versions().findRef(name);
    if (ref.isEmpty()) {
      return Version.of(resources.history().asHash(name));
    }
    Version.Kind kind =
        ref.get().type() == Ref.Type.BRANCH ? Version.Kind.BRANCH : Version.Kind.TAG;
    return new Version(name, kind, resources.versions().commitOf(ref.get().hash()));
  }

  /** Pins the branch to a head that the caller has just read. */
  void see(String branch, Commit head) {
    refs.put(branch, view(new Version(branch, Version.Kind.BRANCH, head)));
  }

  /** Only reads of branches are recorded, since only they are validated at commit. */
  @Override
  public void recordRead(Revision revision, ReadScope scope, String key) {
    if (serializable) {
      revision
          .catalog()
          .version()
          .filter(version -> version.kind() == Version.Kind.BRANCH)
          .ifPresent(branch -> reads.add(branch, scope, key));
    }
  }

  @Override
  public void recordReadOfRefs() {
    if (serializable) {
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
    if (written != null && !written.isOn(revision)) {
      throw SqlState.INVALID_TRANSACTION_STATE.error(
          "A transaction or batch writes to one branch or attached catalog, and this one has written to %s. Commit it before writing to %s.",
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
    List<String> summaries = writes.summaries();
    if (!summaries.contains(summary) && summaries.size() < LONGEST_MESSAGE) {
      summaries = new ArrayList<>(summaries);
      summaries.add(summary);
    }
    writes = new Written(branch.withState(state), summaries);
  }

  /**
   * Drops the snapshot before a command that takes effect at once, so that refs are read afresh.
   * Fails if there are uncommitted writes.
   */
  public void leaveSnapshot(String command) {
    Revision written = writes.branch();
    if (written != null) {
      throw SqlState.TRANSACTION_ACTIVE.error(
          "%s takes effect at once, and the transaction has uncommitted writes on %s. COMMIT or ROLLBACK first.",
          command, written);
    }
    refs.clear();
    reads.clear();
    otherCatalogs.clear();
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
    Horizon horizon = resources.versions().latestHorizon();
    return refs.values().stream().anyMatch(view -> view.isOvertakenBy(horizon));
  }

  boolean hasBegun() {
    return !refs.isEmpty();
  }

  void setSerializable(boolean serializable) {
    this.serializable = serializable;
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
    return new Mark(writes, deletions.size(), files.count());
  }

  void restore(Mark mark) {
    writes = mark.writes();
    deletions.subList(mark.deletions(), deletions.size()).clear();
    files.discardFrom(mark.files());
    reads.widenToRows();
  }
}
