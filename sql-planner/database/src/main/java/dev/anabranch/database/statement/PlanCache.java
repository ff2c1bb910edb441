package dev.anabranch.database.statement;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.validate.ParameterSignature;
import dev.anabranch.database.resolve.Lookups;
import dev.anabranch.database.resolve.PlannedTable;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.iceberg.VersionedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The plans of one statement. A plan is kept by its tables' definitions and its parameters' types,
 * and bound to a transaction's rows each time it runs. Any thread may use the cache.
 *
 * <p>A planner binds through its context's {@code binder}, {@code names} and {@code relation}, and
 * optimizes. What it returns is shared by threads and outlives the statement, so it must hold no
 * context, table or sink.
 *
 * @param <P> what the planner makes: optimized plans, and whatever else running them needs
 */
public final class PlanCache<P> {
  /** Plans differ in their parameters' types and nulls, and in the branches that they suit. */
  public static final int MOST_PLANS = 16;

  /**
   * A plan, the context to start it in, which has its rows and its parameters, and what it serves.
   */
  public record Bound<P>(P plan, PlanContext context, ParameterSignature signature) {}

  private record Kept<P>(
      P plan, Lookups lookups, ParameterSignature signature, @Nullable PlannedTable target) {}

  /** The newest first. */
  private volatile List<Kept<P>> plans = List.of();

  /**
   * A plan for the context's parameters and transaction.
   *
   * @param target the table that the statement changes, which the planner may scan through {@code
   *     relation}. The plan reads it as it is now, so ask again after editing it.
   */
  public Bound<P> get(
      PlanContext context, @Nullable VersionedTable target, Function<PlanContext, P> planner) {
    List<? extends @Nullable Object> given = context.evaluation().parameters();
    for (Kept<P> kept : plans) {
      List<@Nullable Object> values = kept.signature().adapt(given);
      if (values != null
          && (kept.target() == null || kept.target().describes(requireNonNull(target)))) {
        PlanContext bound = context.rebind(kept.lookups(), target, values);
        if (bound != null) {
          return new Bound<>(kept.plan(), bound, kept.signature());
        }
      }
    }
    try {
      return plan(context, target, planner, new ParameterSignature(given.size()));
    } catch (AnabranchException e) {
      if (given.isEmpty() || !e.state().code().matches("(42|22|0A).*")) {
        throw e;
      }
      // Only literals can be seen to be equal, as in SELECT DISTINCT a + ? ... ORDER BY a + ?.
      return plan(context, target, planner, ParameterSignature.ofValues(given));
    }
  }

  private Bound<P> plan(
      PlanContext context,
      @Nullable VersionedTable target,
      Function<PlanContext, P> planner,
      ParameterSignature signature) {
    PlanContext planning = context.planning(signature);
    P plan = planner.apply(planning);
    Lookups lookups = planning.lookups();
    List<? extends @Nullable Object> given = context.evaluation().parameters();
    List<@Nullable Object> values = signature.adaptPlanned(given);
    PlanContext bound = context.withSources(lookups.release(), values);
    if (lookups.isReusable()
        && signature.isSatisfiable()
        && (target == null || target.isVersioned())) {
      keep(new Kept<>(plan, lookups, signature, target == null ? null : PlannedTable.of(target)));
      context.countKeptPlan(lookups.estimatedPlanBytes());
    }
    return new Bound<>(plan, bound, signature);
  }

  private synchronized void keep(Kept<P> added) {
    List<Kept<P>> kept = new ArrayList<>(List.of(added));
    int forValues = added.signature().hasInlinedValue() ? 1 : 0;
    for (Kept<P> old : plans) {
      // Plans that serve one value each must not crowd out the generic ones.
      if (kept.size() < MOST_PLANS
          && (!old.signature().hasInlinedValue() || ++forValues <= MOST_PLANS / 2)) {
        kept.add(old);
      }
    }
    plans = List.copyOf(kept);
  }
}
