package dev.anabranch.database.session;

import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.database.constraint.Reference;
import dev.anabranch.database.lock.LockRequest;
import dev.anabranch.database.merge.CarryOver;
import dev.anabranch.database.merge.Rebase;
import dev.anabranch.database.merge.TailRebase;
import dev.anabranch.database.modify.Modification;
import dev.anabranch.database.range.ImpliedOverwrites;
import dev.anabranch.database.reference.ReferenceCheck;
import dev.anabranch.database.reference.StateChange;
import dev.anabranch.database.reference.Violation;
import dev.anabranch.database.rowlock.LockedReads;
import dev.anabranch.database.rowlock.WriteLocks;
import dev.anabranch.database.temporary.TemporaryCatalog;
import dev.anabranch.database.transaction.CommitSteps;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.database.transaction.SessionResources;
import dev.anabranch.database.transaction.Transaction;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.VersionStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;

/** The steps of a session's commits that read rows. */
record SessionSteps(
    SessionResources resources, BiFunction<Transaction, Cancellation, StatementRun> runs)
    implements CommitSteps {
  private StateChange.Access access() {
    return new StateChange.Access(
        resources.warehouse().tables()::load,
        resources.versions().horizon(),
        resources.forWrites());
  }

  @Override
  public void finish(Transaction transaction, Cancellation cancellation) {
    if (transaction.deferred().unchecked().isEmpty()
        && transaction.edited().stream().noneMatch(Revision::isTemporary)) {
      return;
    }
    try (StatementRun run = runs.apply(transaction, cancellation)) {
      cancellation.during(
          () -> {
            KeyChecks checks = new KeyChecks(run);
            checks.checkDeferred(key -> true);
            List<Revision> before = transaction.edited();
            transaction.temporary().ifPresent(own -> applyOnCommit(own, run));
            checks.afterStatement(before);
            return before;
          });
    }
  }

  private static void applyOnCommit(Revision temporary, StatementRun run) {
    TemporaryCatalog catalog = (TemporaryCatalog) temporary.catalog();
    CatalogState state = temporary.state();
    for (TableEntry entry : temporary.state().entries(TableEntry.class)) {
      if (catalog.onCommit(entry) == Ddl.OnCommit.DROP) {
        state = state.without(entry);
      } else if (catalog.onCommit(entry) == Ddl.OnCommit.DELETE_ROWS
          && !catalog.state().sameTable(entry).equals(Optional.of(entry))) {
        VersionedTable table = catalog.load(entry);
        Modification.truncate(table, run);
        state = table.saveTo(state);
      }
    }
    run.transaction().write(temporary, state, "ON COMMIT");
  }

  @Override
  public List<LockRequest> locksFor(CatalogState before, Revision written) {
    try (StateChange change = StateChange.ofEdits(before, written.state(), access())) {
      return WriteLocks.of(
          written.name(),
          change,
          resources.locks().room(),
          EvaluationContext.standalone(resources.settings().timeZone()));
    }
  }

  @Override
  public CatalogState complete(
      Revision written,
      List<Transaction.Deletion> deletions,
      Transaction transaction,
      Cancellation cancellation) {
    CatalogState rebased = transaction.rebased();
    CatalogState state =
        rebased == null
            ? written.state()
            : Rebase.extendReplays(
                rebased, written.state(), transaction.tables(), resources.versions().horizon());
    if (deletions.isEmpty()) {
      return state;
    }
    try (StatementRun run = runs.apply(transaction, cancellation)) {
      return state.recording(ImpliedOverwrites.in(state, deletions, run));
    }
  }

  @Override
  public Optional<CatalogState> carryOver(
      Commit base, CatalogState edited, Commit head, Transaction transaction) {
    VersionStore versions = resources.versions();
    CatalogState before = versions.stateOf(base);
    CatalogState now = versions.stateOf(head);
    if (!LockedReads.surelyHold(transaction.lockedReads(), before, now)) {
      return Optional.empty();
    }
    TailRebase tails =
        new TailRebase(versions, resources.warehouse().tables(), resources.forWrites(), base, head);
    return CarryOver.onto(before, edited, now, tails)
        .filter(
            moved ->
                !moved.hasForeignKeys()
                    || checkKeys(
                        now, edited, moved, check -> check.surelyHolds(checkedIn(transaction))));
  }

  @Override
  public CatalogState rebase(
      Commit base,
      CatalogState edited,
      Commit head,
      Transaction transaction,
      Cancellation cancellation) {
    CatalogState now = resources.versions().stateOf(head);
    try (StateChange commits =
        new StateChange(resources.versions().stateOf(base), now, List.of(), access())) {
      LockedReads.require(transaction.lockedReads(), commits);
    }
    try (StatementRun run = runs.apply(transaction, cancellation)) {
      CatalogState moved =
          Rebase.onto(run, base, edited, head, transaction.tables().newWorkspace());
      List<Violation> violations =
          checkKeys(now, edited, moved, check -> check.violations(checkedIn(transaction), run));
      if (!violations.isEmpty()) {
        throw SqlState.LOST_RACE.error(
            "Another transaction committed first, and now %s. Nothing was committed. Run it again.",
            violations.get(0).reason());
      }
      return moved;
    }
  }

  private <T> T checkKeys(
      CatalogState head,
      CatalogState edited,
      CatalogState moved,
      Function<ReferenceCheck, T> question) {
    try (StateChange fromHead = new StateChange(head, moved, List.of(), access());
        StateChange fromEdited = new StateChange(edited, moved, List.of(), access())) {
      return question.apply(ReferenceCheck.ofRebase(fromHead, fromEdited));
    }
  }

  /** A deferred key may be broken until the commit checks it. */
  private static BiPredicate<TableEntry, Constraint.ForeignKey> checkedIn(Transaction transaction) {
    Map<String, CatalogState> unchecked = transaction.deferred().unchecked();
    return (child, key) ->
        unchecked.isEmpty() || !unchecked.containsKey(Reference.idOf(child, key));
  }
}
