package dev.anabranch.database.statement;

import dev.anabranch.compiler.syntax.Dml;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.constraint.Reference;
import dev.anabranch.database.context.PartitionBounds;
import dev.anabranch.database.context.RowWatch;
import dev.anabranch.database.modify.AssignedColumns;
import dev.anabranch.database.modify.Modification;
import dev.anabranch.database.modify.PlannedChange;
import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.database.modify.direct.BatchModification;
import dev.anabranch.database.modify.direct.DeletedRange;
import dev.anabranch.database.modify.direct.DirectPlan;
import dev.anabranch.database.modify.direct.DirectPlanner;
import dev.anabranch.database.reference.KeyTrace;
import dev.anabranch.database.reference.ReferentialActions;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.BatchResult;
import dev.anabranch.database.result.Result;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.tail.Tail;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.write.Rewrites;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * {@code INSERT}, {@code UPDATE}, {@code DELETE} and {@code MERGE INTO}, with the plans that it
 * keeps. Any thread may run it.
 */
public final class ChangeRows implements Explainable<PlanContext>, Batchable {
  private final Dml syntax;
  private final boolean mayBeDirect;
  private final AssignedColumns assigned;
  private final PlanCache<Optional<DirectPlan>> directPlans = new PlanCache<>();
  private final PlanCache<Optional<PlannedChange>> fullPlans = new PlanCache<>();

  public ChangeRows(Dml syntax) {
    this.syntax = syntax;
    this.assigned = new AssignedColumns(syntax);
    this.mayBeDirect = DirectPlanner.mayApplyTo(syntax);
  }

  /** One run of the statement or of a batch, on a table that it is editing. */
  final class Run implements BatchModification.Plans {
    final VersionedTable table;
    private final PlanContext context;
    private final @Nullable Consumer<Batch> returned;
    private final boolean direct;
    private PlanCache.@Nullable Bound<Optional<DirectPlan>> last;

    private Run(VersionedTable table, PlanContext context, @Nullable Consumer<Batch> returned) {
      this.table = table;
      this.context = context;
      this.returned = returned;
      this.direct =
          mayBeDirect
              && context.watchOf(table).replacements() == null
              && !context.isAnalyzed()
              && context.settings().flag(Property.DEBUG_OPTIMIZER);
    }

    /** Leaves one segment in the table's tail or, where there are no tails, writes files once. */
    private BatchResult batch(List<List<@Nullable Object>> entries) {
      // A MERGE INTO a table with no key is recorded by the states around it, which must be stored.
      if (!(syntax instanceof Dml.Merge && table.mergesAsBag())) {
        table.bufferRows();
      }
      Tail start = table.tail();
      Snapshot before = table.currentSnapshot();
      BatchResult result = all(entries);
      if (table.keepsTail()) {
        table.squashTail(start);
      } else {
        Rewrites.settle(table, WritePlans.resources(context));
        Rewrites.afterWrite(table, before, WritePlans.resources(context));
      }
      return result;
    }

    private BatchResult all(List<? extends List<? extends @Nullable Object>> entries) {
      return BatchModification.run(entries, this, table, context, returned);
    }

    Result once() {
      BatchResult result = all(List.of(context.evaluation().parameters()));
      return new Result(null, result.updateCounts()[0], result.generatedKeys(), List.of());
    }

    @Override
    public DirectPlan.@Nullable Entry direct(List<? extends @Nullable Object> parameters) {
      if (!direct) {
        return null;
      }
      PlanCache.Bound<Optional<DirectPlan>> bound = last;
      List<? extends @Nullable Object> values =
          bound == null ? null : bound.signature().adapt(parameters);
      if (bound == null || values == null) {
        bound =
            directPlans.get(
                with(parameters), table, planning -> DirectPlanner.plan(syntax, table, planning));
        values = bound.context().evaluation().parameters();
        last = bound;
      }
      return bound.plan().isEmpty() ? null : new DirectPlan.Entry(bound.plan().get(), values);
    }

    @Override
    public Result run(List<? extends @Nullable Object> parameters) {
      PlanContext entry = with(parameters);
      PlanCache.Bound<Optional<PlannedChange>> bound =
          fullPlans.get(
              entry, table, planning -> Modification.plan(syntax, table, planning, returned));
      return bound.plan().isPresent()
          ? bound.plan().get().run(table, bound.context(), returned)
          : Modification.bind(syntax, table, context.withParameters(parameters), returned).run();
    }

    private PlanContext with(List<? extends @Nullable Object> parameters) {
      return parameters == context.evaluation().parameters()
          ? context
          : context.withParameters(parameters);
    }

    private DeletedRange.Found rangeOf(Dml.Delete delete, List<? extends @Nullable Object> entry) {
      DirectPlan.Entry planned = direct(entry);
      DeletedRange.Found known = planned == null ? null : DeletedRange.of(planned, table, context);
      return known != null ? known : DeletedRange.of(delete, table, context.withParameters(entry));
    }
  }

  @Override
  public Result run(PlanContext context) {
    return change(context, List.of(context.evaluation().parameters()), null, Run::once);
  }

  @Override
  public BatchResult runBatch(PlanContext context, List<List<@Nullable Object>> rows) {
    return change(context, rows, null, run -> run.batch(rows));
  }

  @Override
  public boolean canBatch(PlanContext context) {
    ResolvedName place = placeOf(context.writable(syntax.table()));
    if (!place.state().hasForeignKeys()) {
      return true;
    }
    VersionedTable table = place.loadTable();
    return toTrace(place, table).isEmpty()
        && table.definition().foreignKeys().stream()
            .noneMatch(key -> key.rules().enforced() && key.mayReferTo(table.entry()));
  }

  /** The keys with actions, if the statement may do anything to their parents but delete them. */
  private List<Reference> toTrace(ResolvedName place, VersionedTable table) {
    if (!syntax.removesRows() || syntax instanceof Dml.Delete || !place.state().hasForeignKeys()) {
      return List.of();
    }
    List<Reference> acting =
        ReferentialActions.on(table.entry(), place.state(), place.revision().catalog()::load);
    return syntax instanceof Dml.Merge
            || acting.stream().anyMatch(one -> assigned.mayChange(table, one.parentFieldIds()))
        ? acting
        : List.of();
  }

  /**
   * Loads the table, applies {@code edit}, and saves it in the transaction. {@code entries} has the
   * parameters of each execution that {@code edit} performs. {@code returned} is as in {@link
   * Modification#bind}, and must be null in all calls or in none.
   */
  <T> T change(
      PlanContext context,
      List<? extends List<? extends @Nullable Object>> entries,
      @Nullable Consumer<Batch> returned,
      Function<Run, T> edit) {
    ResolvedName named = context.writable(syntax.table());
    ResolvedName place = placeOf(named);
    VersionedTable table = load(context, place);
    if (!(syntax instanceof Dml.Insert insert) || insert.onConflict() != null) {
      context.transaction().recordRead(place.revision(), table.entry().key());
    }
    assigned.requireAssignable(table);
    List<Reference> traced = toTrace(place, table);
    KeyTrace trace = traced.isEmpty() ? null : new KeyTrace(table, traced, context);
    context.watch(
        table,
        new RowWatch(
            context.keyRequest().positionsIn(table),
            context.keyRequest().asked(),
            trace,
            place != named && named.requireRelation() instanceof ViewEntry view
                ? PartitionBounds.of(view, named.state())
                : null));
    TableContents before = table.contents();
    Run run = new Run(table, context, returned);
    List<DeletedRange.Found> deleted = new ArrayList<>();
    if (syntax instanceof Dml.Delete delete
        && table.mergesAsBag()
        && context.transaction().hasSeveralStatements()) {
      // A later statement may fill the range again, which would make the two an overwrite.
      entries.forEach(entry -> deleted.add(run.rangeOf(delete, entry)));
    }
    T result = edit.apply(run);
    List<Integer> computed = assigned.computedIn(table);
    if (!computed.isEmpty() && table.isVersioned() && !table.contents().isSameAs(before)) {
      table.declare(TableChange.computing(table.entry().id(), computed));
    }
    if (syntax.removesRows()) {
      context.saveRows(place, table, syntax.verb(), trace);
    } else {
      context.save(place, table, syntax.verb());
    }
    for (DeletedRange.Found found : deleted) {
      context
          .transaction()
          .recordDeletion(
              place.revision(),
              table.entry(),
              found.range().toOverwriteOf(table),
              found.selection());
    }
    return result;
  }

  @Override
  public List<ResultColumn> describe(PlanContext context) {
    bind(context);
    return List.of();
  }

  @Override
  public Plan plan(PlanContext context) {
    return bind(context).plan();
  }

  private Modification bind(PlanContext context) {
    VersionedTable table = load(context, placeOf(context.names().locate(syntax.table())));
    assigned.requireAssignable(table);
    return Modification.bind(syntax, table, context);
  }

  private VersionedTable load(PlanContext context, ResolvedName place) {
    if (syntax.removesRows()) {
      context.removesRowsFrom(place);
    }
    return place.loadTable();
  }

  /** Rows that are added to a partition go to the table that holds its rows. */
  private ResolvedName placeOf(ResolvedName named) {
    return syntax.removesRows() ? named : named.holder();
  }
}
