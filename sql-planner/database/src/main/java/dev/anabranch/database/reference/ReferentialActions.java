package dev.anabranch.database.reference;

import dev.anabranch.database.constraint.Reference;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.context.RowWatch;
import dev.anabranch.database.modify.LocatedEdits;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.KeyRules;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Carries out {@code ON DELETE} and {@code ON UPDATE}, a table at a time, until no action is left.
 * What is then still without a parent is for {@link ReferenceCheck} to refuse.
 */
public final class ReferentialActions {
  /** Keys that refer to each other can pass a swap of values back and forth for ever. */
  private static final int MOST_UPDATES_BY_ONE_KEY = 100;

  /** The statement that the actions are part of. */
  public interface Host {
    QueryContext queries();

    StateChange.Access access();

    /** The catalog, with all that was saved so far. */
    CatalogState state();

    void watch(VersionedTable table, RowWatch watch);

    void save(VersionedTable table);
  }

  /** A change of a parent. With no {@code trace}, each key that it lost counts as deleted. */
  private record Step(
      CatalogState before, CatalogState after, TableEntry parent, @Nullable KeyTrace trace) {}

  private final Host host;
  private final QueryContext context;
  private final Deque<Step> steps = new ArrayDeque<>();
  private final Map<String, Integer> updates = new HashMap<>();

  private ReferentialActions(Host host) {
    this.host = host;
    this.context = host.queries();
  }

  /** The keys that act on changes to this table. */
  public static List<Reference> on(
      TableEntry parent, CatalogState state, Function<TableEntry, VersionedTable> tables) {
    return isActedOn(parent, state)
        ? Reference.to(parent, state, tables).stream()
            .filter(one -> one.rules().hasActions())
            .toList()
        : List.of();
  }

  private static boolean isActedOn(TableEntry parent, CatalogState state) {
    for (TableEntry child : state.referringTo(parent)) {
      for (Constraint.ForeignKey key : child.definition().foreignKeys()) {
        if (key.rules().hasActions() && key.mayReferTo(parent)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Call it when the table has been saved over the state {@code before}. */
  public static void run(
      Host host, CatalogState before, TableEntry table, @Nullable KeyTrace trace) {
    if (!isActedOn(table, before)) {
      return;
    }
    ReferentialActions actions = new ReferentialActions(host);
    actions.steps.add(new Step(before, host.state(), table, trace));
    while (!actions.steps.isEmpty()) {
      actions.context.evaluation().cancellation().check();
      actions.follow(actions.steps.remove());
    }
  }

  private void follow(Step step) {
    try (StateChange change = StateChange.ofEdits(step.before(), step.after(), host.access())) {
      List<Reference> references = new ArrayList<>(on(step.parent(), step.after(), change::load));
      // RESTRICT comes first, so that no other key's action can take its rows away.
      references.sort(
          Comparator.comparing(one -> one.rules().onDelete() != KeyRules.Action.RESTRICT));
      for (Reference reference : references) {
        KeyPlans plans = new KeyPlans(reference, context);
        KeyTrace trace = step.trace();
        if (trace != null) {
          trace.deleted(reference, plans).ifPresent(keys -> act(reference, plans, keys, false));
          trace.changed(reference, plans).ifPresent(pairs -> act(reference, plans, pairs, true));
        } else if (!new OrphanProbe(reference, change).lostKeysHaveNoChildren()) {
          plans.lostKeys(change).ifPresent(keys -> act(reference, plans, keys, false));
        }
      }
    }
  }

  /** {@code keys} has the old values and, if they were {@code changed}, then the new ones. */
  private void act(Reference reference, KeyPlans plans, Plan keys, boolean changed) {
    KeyRules.Action action = changed ? reference.rules().onUpdate() : reference.rules().onDelete();
    if (action == KeyRules.Action.NO_ACTION) {
      return;
    }
    CatalogState before = host.state();
    VersionedTable child =
        host.access().tables().apply(before.sameTable(reference.child().entry()).orElseThrow());
    TableContents contents = child.contents();
    KeyTrace trace = null;
    if (action == KeyRules.Action.RESTRICT) {
      Optional<String> rows = plans.describeChildren(child, keys);
      if (rows.isPresent()) {
        throw new Violation(child.entry(), reference.key(), reference.parent().name(), rows.get())
            .toError();
      }
    } else if (action == KeyRules.Action.CASCADE && !changed) {
      LocatedEdits.delete(child, plans.children(child, Plan.JoinKind.SEMI, keys, "="), context);
    } else {
      List<Reference> further = on(child.entry(), before, host.access().tables());
      trace = further.isEmpty() ? null : new KeyTrace(child, further, context);
      host.watch(child, new RowWatch(List.of(), false, trace, null));
      boolean copies = action == KeyRules.Action.CASCADE;
      LocatedRows rows =
          plans.children(child, copies ? Plan.JoinKind.INNER : Plan.JoinKind.SEMI, keys, "=");
      LocatedEdits.update(child, rows, newValues(reference, child, action, keys, changed), context);
    }
    if (!child.contents().isSameAs(contents)) {
      if (changed && updates.merge(reference.id(), 1, Integer::sum) > MOST_UPDATES_BY_ONE_KEY) {
        throw SqlState.TOO_COMPLEX.error(
            "ON UPDATE of the foreign key '%s' goes round in a circle. Change the keys one by one.",
            reference.key().name());
      }
      host.save(child);
      steps.add(new Step(before, host.state(), child.entry(), trace));
    }
  }

  private static Map<Integer, Optional<Expr>> newValues(
      Reference reference,
      VersionedTable child,
      KeyRules.Action action,
      Plan keys,
      boolean changed) {
    List<Integer> cleared = reference.rules().clearedOnDelete();
    List<Integer> positions =
        TableRows.positions(
            child, changed || cleared.isEmpty() ? reference.key().fieldIds() : cleared);
    Map<Integer, Optional<Expr>> values = new HashMap<>();
    for (int position : positions) {
      values.put(
          position,
          switch (action) {
            case CASCADE -> Optional.of(keys.columns().get(positions.size() + values.size()));
            case SET_NULL -> Optional.of(Exprs.nullOf(child.columns().get(position).type()));
            case SET_DEFAULT -> Optional.empty();
            case NO_ACTION, RESTRICT -> throw SqlState.unexpected(action);
          });
    }
    return values;
  }
}
