package dev.anabranch.planner.merge;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.rowmerge.Tally;
import dev.anabranch.planner.context.StatementContext;
import dev.anabranch.planner.merge.table.Queries;
import dev.anabranch.planner.merge.table.TableSnapshot;
import dev.anabranch.planner.merge.table.TableVersions;
import dev.anabranch.planner.parse.Parser;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.VersionStore;
import java.util.List;
import java.util.Optional;

/** Finds what two sides' commits say against merging a table with no key, and its rows do not. */
final class Objections {
  private final Effects ours;
  private final Effects theirs;
  private final StatementContext context;
  private final VersionStore versions;

  Objections(Effects ours, Effects theirs, StatementContext context) {
    this.ours = ours;
    this.theirs = theirs;
    this.context = context;
    this.versions = context.warehouse().versions();
  }

  static Objections between(History.Divergence divergence, StatementContext context) {
    VersionStore versions = context.warehouse().versions();
    return new Objections(
        Effects.of(divergence.leftOnly(), versions),
        Effects.of(divergence.rightOnly(), versions),
        context);
  }

  Optional<String> to(TableVersions table) {
    return arrivingTwice(table.ours().entry())
        .or(() -> overwritten(ours, table, table.theirs()))
        .or(() -> overwritten(theirs, table, table.ours()));
  }

  /** A commit that both sides applied, or both undid, where that adds rows to the table. */
  Optional<String> arrivingTwice(TableEntry table) {
    return theirs.applied().keySet().stream()
        .filter(commit -> theirs.timesApplied(commit) * ours.timesApplied(commit) > 0)
        .filter(commit -> addsRows(commit, table, theirs.timesApplied(commit) < 0))
        .findFirst()
        .map(commit -> "the rows of commit " + commit.hash().abbreviated() + " would arrive twice");
  }

  private boolean addsRows(Commit commit, TableEntry table, boolean undone) {
    Optional<VersionedTable> before = tableAt(versions.commitOf(commit.parents().get(0)), table);
    Optional<VersionedTable> after = tableAt(commit, table);
    // A table that the commit creates or drops arrives whole, and so cannot arrive twice.
    if (before.isEmpty() || after.isEmpty()) {
      return false;
    }
    return !Writes.between(
            TableSnapshot.of(before.get()), TableSnapshot.of(after.get()), commit.changes())
        .rows(
            List.of(undone ? TableDelta::removed : TableDelta::added),
            after.get().schema().columns(),
            context)
        .isEmpty();
  }

  private Optional<VersionedTable> tableAt(Commit commit, TableEntry table) {
    return versions.stateOf(commit).sameTable(table).map(context.warehouse().tables()::load);
  }

  private Optional<String> overwritten(
      Effects overwriter, TableVersions table, VersionedTable writer) {
    for (Commit commit : overwriter.applied().keySet()) {
      for (TableChange change : Writes.only(TableChange.Kind.OVERWRITE, writer, commit.changes())) {
        if (overwriter.timesApplied(commit) > 0 && wroteTo(commit, change, table, writer)) {
          return Optional.of(
              "one side overwrote %s, where the other wrote"
                  .formatted(change.predicate() == null ? "the table" : change.predicate()));
        }
      }
    }
    return Optional.empty();
  }

  /** The predicate names columns as the overwriting commit knew them. */
  private boolean wroteTo(
      Commit commit, TableChange overwrite, TableVersions table, VersionedTable writer) {
    VersionedTable then = tableAt(commit, writer.entry()).orElse(writer);
    TableDelta delta =
        TableSnapshot.of(table.base())
            .deltaTo(TableSnapshot.of(writer), table.widest(then.schema().columns()), context);
    Tally net = Tally.net(delta.removed(), delta.added());
    List<Column> columns = net.identity().subList(0, then.schema().columns().size());
    String predicate = overwrite.predicate();
    try {
      Expr range =
          predicate == null
              ? Exprs.TRUE
              : context.newBinder().bindCondition(Parser.expression(predicate), columns);
      return Queries.hasRows(net.where(isFixed(range) ? range : Exprs.TRUE).plan(), context);
    } catch (AnabranchException e) {
      if (!e.state().code().matches("(42|22).*")) {
        throw e;
      }
      // A range that no longer makes sense for these rows could be any of them.
      return Queries.hasRows(net.plan(), context);
    }
  }

  /** A call with no arguments, such as {@code current_date}, may have meant something else then. */
  private static boolean isFixed(Expr range) {
    return Functions.isDeterministic(range)
        && !Exprs.contains(range, part -> part instanceof Expr.Call && part.arguments().isEmpty());
  }
}
