package dev.anabranch.planner.merge;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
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
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.types.Types.NestedField;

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
    Commit parent = versions.commitOf(commit.parents().get(0));
    Optional<TableEntry> old = versions.stateOf(parent).sameTable(table);
    Optional<TableEntry> now = versions.stateOf(commit).sameTable(table);
    // A table that the commit creates or drops arrives whole, and so cannot arrive twice.
    if (old.isEmpty() || now.isEmpty() || old.get().metadata().equals(now.get().metadata())) {
      return false;
    }
    if (!versions.horizon().retainsWritesOf(commit)) {
      // Its rows have been vacuumed, so it is taken at its word.
      List<TableChange> changes =
          commit.changes().stream().filter(change -> change.table().equals(table.id())).toList();
      return changes.isEmpty() || changes.stream().anyMatch(change -> mayAdd(change, undone));
    }
    VersionedTable before = context.warehouse().tables().load(old.get());
    VersionedTable after = context.warehouse().tables().load(now.get());
    return !Writes.between(TableSnapshot.of(before), TableSnapshot.of(after), commit.changes())
        .rows(
            List.of(undone ? TableDelta::removed : TableDelta::added),
            after.schema().columns(),
            context)
        .isEmpty();
  }

  private static boolean mayAdd(TableChange change, boolean undone) {
    return switch (change.kind()) {
      case DEFINE, REWRITE, REPLAY -> false;
      case APPEND -> !undone;
      case TRUNCATE -> undone;
      case CHANGE, OVERWRITE -> true;
    };
  }

  private Optional<String> overwritten(
      Effects overwriter, TableVersions table, VersionedTable writer) {
    for (Commit commit : overwriter.applied().keySet()) {
      for (TableChange change : Writes.only(TableChange.Kind.OVERWRITE, writer, commit.changes())) {
        if (overwriter.timesApplied(commit) > 0 && wroteTo(change, table, writer)) {
          return Optional.of(
              "one side overwrote %s, where the other wrote"
                  .formatted(change.predicate() == null ? "the table" : change.predicate()));
        }
      }
    }
    return Optional.empty();
  }

  /** The predicate names columns as the overwriting commit knew them. */
  private boolean wroteTo(TableChange overwrite, TableVersions table, VersionedTable writer) {
    Map<Integer, NestedField> fields = new LinkedHashMap<>();
    writer.schema().columns().forEach(column -> fields.put(column.fieldId(), column));
    Map<String, Integer> named = Objects.requireNonNullElse(overwrite.columns(), Map.of());
    named.values().forEach(id -> fields.computeIfAbsent(id, table.base().schema()::findField));
    List<NestedField> read = table.widest(List.copyOf(fields.values()));
    TableDelta delta =
        TableSnapshot.of(table.base()).deltaTo(TableSnapshot.of(writer), read, context);
    Tally net = Tally.net(delta.removed(), delta.added());
    String predicate = overwrite.predicate();
    if (predicate == null) {
      return Queries.hasRows(net.plan(), context);
    }
    List<Integer> ids = List.copyOf(fields.keySet());
    List<Plan.Assignment> oldNames = new ArrayList<>();
    named.forEach(
        (name, id) -> {
          if (ids.contains(id)) {
            Column column = net.identity().get(ids.indexOf(id));
            oldNames.add(new Plan.Assignment(new Column(name, column.type()), column));
          }
        });
    try {
      Plan rows = new Plan.Project(net.plan(), oldNames);
      Expr range = context.newBinder().bindCondition(Parser.expression(predicate), rows.columns());
      return Queries.hasRows(isFixed(range) ? new Plan.Filter(rows, range) : rows, context);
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
