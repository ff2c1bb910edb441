package dev.anabranch.database.transaction;

import dev.anabranch.compiler.parse.At;
import dev.anabranch.storage.attached.AttachedCatalog;
import dev.anabranch.storage.attached.AttachedTransaction;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.VersionStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One view of the warehouse, in which each ref stays as first seen, and the writes made in it. */
public final class Transaction {
  private static final int LONGEST_MESSAGE = 500;

  private final Workspace workspace;
  private final Map<String, Revision> seen = new HashMap<>();
  private final Map<String, AttachedTransaction> attached = new HashMap<>();
  private final Set<Read> reads = new HashSet<>();
  private final List<Deletion> deletions = new ArrayList<>();
  private boolean serializable;
  private boolean severalStatements;
  private Written writes = Written.NONE;

  /** An entry of the catalog whose rows or text were read on a branch. */
  record Read(String branch, String key) {}

  /** All that was written up to some moment, and what each kind of statement was. */
  record Written(@Nullable Revision branch, List<String> summaries) {
    static final Written NONE = new Written(null, List.of());
  }

  /** A moment to go back to. */
  record Mark(Written writes, int deletions) {}

  /**
   * A {@code DELETE} from a table with no key, whether or not it found a row.
   *
   * @param table as the statement left it
   * @param range the overwrite that it becomes if its range is filled again
   * @param selection tells which rows fill it, where the range may hold more than the predicate did
   */
  public record Deletion(
      String branch, TableEntry table, TableChange range, @Nullable DeletePredicate selection) {}

  Transaction(Workspace workspace, boolean serializable) {
    this.workspace = workspace;
    this.serializable = serializable;
  }

  /** What a branch's name, a tag's name or a hash means here. It may end in {@code ~n}. */
  public Revision revision(String name) {
    Revision written = writes.branch();
    if (written != null && written.name().equals(name)) {
      return written;
    }
    Revision known = seen.get(name);
    if (known == null) {
      known = resolve(name);
      seen.put(name, known);
    }
    return known;
  }

  /** An attached catalog, in which each table stays as first seen. */
  public Revision revision(AttachedCatalog catalog) {
    AttachedTransaction view = attached.computeIfAbsent(catalog.name(), name -> catalog.begin());

    return latest(Revision.of(view));
  }

  /** The branch or attached catalog with all that has been written to it so far. */
  public Revision latest(Revision revision) {
    AttachedTransaction view = revision.attached();
    if (view == null) {
      return revision(revision.name());
    }
    Revision written = writes.branch();
    return written != null && written.attached() == view ? written : Revision.of(view);
  }

  private Revision resolve(String name) {
    VersionStore versions = workspace.versions();
    Optional<Commit> ancestor =
        workspace.history().asAncestor(name, start -> revision(start).commit());
    if (ancestor.isPresent()) {
      return Revision.of(ancestor.get(), versions);
    }
    Optional<Ref> ref = versions.findRef(name);
    if (ref.isEmpty()) {
      return Revision.of(workspace.history().asHash(name), versions);
    }
    Commit head = versions.commitOf(ref.get().hash());
    At.Kind kind = ref.get().type() == Ref.Type.BRANCH ? At.Kind.BRANCH : At.Kind.TAG;
    return Revision.ofRef(name, kind, head, versions);
  }

  /** Starts from a head that the caller has just read. */
  void see(String branch, Commit head) {
    seen.put(branch, Revision.ofRef(branch, At.Kind.BRANCH, head, workspace.versions()));
  }

  public void noteRead(Revision revision, String key) {
    if (serializable && revision.kind() == At.Kind.BRANCH) {
      reads.add(new Read(revision.name(), key));
    }
  }

  /** False for the transaction of one auto-commit statement. */
  public boolean hasSeveralStatements() {
    return severalStatements;
  }

  public void expectSeveralStatements() {
    severalStatements = true;
  }

  public void noteDeletion(
      Revision branch, TableEntry table, TableChange range, @Nullable DeletePredicate selection) {
    deletions.add(new Deletion(branch.name(), table, range, selection));
  }

  public List<Deletion> deletionsOn(Revision branch) {
    return deletions.stream().filter(one -> one.branch().equals(branch.name())).toList();
  }

  /** Fails unless this transaction may write there. */
  public void requireWritable(Revision revision) {
    if (revision.attached() == null) {
      revision.requireBranch();
    } else {
      revision.attached().requireWritable();
    }
    Revision written = writes.branch();
    if (written != null && !written.name().equals(revision.name())) {
      throw SqlState.INVALID_TRANSACTION_STATE.error(
          "A transaction or batch writes to one branch or attached catalog, and this one has written to %s. Commit it before writing to %s.",
          written, revision);
    }
  }

  /** Makes {@code state} the branch's, unless it differs in nothing. */
  public void write(Revision branch, CatalogState state, String summary) {
    requireWritable(branch);
    if (latest(branch).state().diff(state).isEmpty()) {
      return;
    }
    if (branch.attached() != null) {
      branch.attached().requireOneChange(state);
    }
    List<String> summaries = writes.summaries();
    if (!summaries.contains(summary) && summaries.size() < LONGEST_MESSAGE) {
      summaries = Stream.concat(summaries.stream(), Stream.of(summary)).toList();
    }
    writes = new Written(branch.withState(state), summaries);
  }

  /** Before a command that takes effect at once. From then on, refs are looked up afresh. */
  public void leaveSnapshot(String command) {
    Revision written = writes.branch();
    if (written != null) {
      throw SqlState.TRANSACTION_ACTIVE.error(
          "%s takes effect at once, and the transaction has uncommitted writes on %s. COMMIT or ROLLBACK first.",
          command, written);
    }
    seen.clear();
    reads.clear();
    end();
  }

  /** Lets go of the attached catalogs, and of the files written for them in vain. */
  void end() {
    attached.values().forEach(AttachedTransaction::end);
    attached.clear();
  }

  boolean writesAttached() {
    Revision written = writes.branch();
    return written != null && written.attached() != null;
  }

  /** Whether a vacuum has moved its horizon past the start of this transaction. */
  boolean isOvertaken() {
    Horizon horizon = workspace.versions().latestHorizon();
    return seen.values().stream()
        .anyMatch(
            revision ->
                !revision.vacuumed()
                    && !(horizon.covers(revision.state().began())
                        && horizon.retains(revision.commit())));
  }

  boolean hasBegun() {
    return !seen.isEmpty();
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

  Set<Read> reads() {
    return reads;
  }

  Mark mark() {
    return new Mark(writes, deletions.size());
  }

  void restore(Mark mark) {
    writes = mark.writes();
    deletions.subList(mark.deletions(), deletions.size()).clear();
  }
}
