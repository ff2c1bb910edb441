package dev.anabranch.database.modify.direct;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.syntax.Dml;
import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import dev.anabranch.compiler.translate.PlanBuilder;
import dev.anabranch.compiler.validate.Relation;
import dev.anabranch.compiler.validate.Target;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.constraint.UniqueKey;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.modify.Arbiters;
import dev.anabranch.database.modify.InsertPlanner;
import dev.anabranch.database.modify.RowChanges;
import dev.anabranch.database.modify.RowExpression;
import dev.anabranch.database.modify.SetClause;
import dev.anabranch.database.modify.TargetTable;
import dev.anabranch.database.modify.UpsertPlanner;
import dev.anabranch.database.range.TableRange;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.scan.CastUnwrapping;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.source.BatchSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes the {@link DirectPlan} of a statement, if it reads nothing but rows of its own table. */
public final class DirectPlanner {
  /** More rows of literals are better bound as a query, which makes batches of them. */
  private static final int MOST_LITERAL_ROWS = 100;

  private final TargetTable target;
  private final Map<Column, RowExpression> leaves = new HashMap<>();
  private final List<AssignedParameter> parameters = new ArrayList<>();

  /** Whether all expressions have bound with no operator of their own, as a subquery needs. */
  private boolean plain = true;

  private DirectPlanner(TargetTable target) {
    this.target = target;
  }

  /** Whether the statement's form allows for a direct plan. */
  public static boolean mayApplyTo(Dml statement) {
    if (statement instanceof Dml.Insert insert) {
      List<List<ParsedExpression>> rows = valuesOf(insert);
      Dml.OnConflict upsert = insert.onConflict();
      return !insert.overwrite()
          && !insert.byName()
          && insert.overriding() != Dml.Overriding.USER_VALUE
          && !rows.isEmpty()
          && rows.stream().allMatch(row -> row.stream().allMatch(DirectPlanner::isLocal))
          && (upsert == null
              ? rows.size() <= MOST_LITERAL_ROWS
                  || rows.get(0).stream().anyMatch(ParsedExpression::hasParameter)
              : rows.size() == 1 && isLocal(upsert.where()) && areLocal(upsert.assignments()));
    } else if (statement instanceof Dml.Update update) {
      return update.from() == null
          && update.where() != null
          && isLocal(update.where())
          && areLocal(update.assignments());
    }
    return statement instanceof Dml.Delete delete
        && delete.using() == null
        && delete.where() != null
        && isLocal(delete.where());
  }

  private static boolean isLocal(@Nullable ParsedExpression value) {
    return value == null || !value.hasSubquery();
  }

  private static boolean areLocal(List<Dml.Assignment> assignments) {
    return assignments.stream().allMatch(assignment -> isLocal(assignment.value()));
  }

  private static List<List<ParsedExpression>> valuesOf(Dml.Insert insert) {
    return insert.source() == null ? List.of(List.of()) : insert.source().valueRows();
  }

  /**
   * For a statement that {@link #mayApplyTo} accepts. Empty also if it is wrong: its full plan then
   * reports that.
   */
  public static Optional<DirectPlan> plan(
      Dml statement, VersionedTable table, QueryContext context) {
    DirectPlanner planner =
        new DirectPlanner(TargetTable.of(table, statement.alias(), context, null));
    try {
      return Optional.ofNullable(planner.plan(statement)).filter(plan -> planner.plain);
    } catch (AnabranchException e) {
      TableRange.rethrowUnlessExpressionError(e);
      return Optional.empty();
    }
  }

  private @Nullable DirectPlan plan(Dml statement) {
    if (statement instanceof Dml.Insert insert) {
      ValuesInsert rows = values(insert);
      return insert.onConflict() == null ? rows : upsert(insert.onConflict(), rows);
    }
    PlanBuilder stored = stored();
    List<Column> old = stored.plan().columns();
    if (statement instanceof Dml.Update update) {
      Expr condition = condition(stored, requireNonNull(update.where()));
      return byKey(condition, old, update(update.assignments(), old, stored));
    }
    Expr condition = condition(stored, requireNonNull(((Dml.Delete) statement).where()));
    return byKey(condition, old, new KeyedChange.Delete(condition, old));
  }

  private ValuesInsert values(Dml.Insert insert) {
    List<Integer> positions =
        insert.source() == null
            ? List.of()
            : target.positions(insert.columns(), valuesOf(insert).get(0).size());
    PlanBuilder nothing = target.context().binder().rows(InsertPlanner.oneRow(), "values");
    List<List<RowExpression>> rows = new ArrayList<>();
    for (List<ParsedExpression> cells : valuesOf(insert)) {
      List<RowExpression> row = new ArrayList<>();
      for (Expr value :
          target.bindRow(positions, cells, (cell, column) -> assign(nothing, cell, column))) {
        row.add(compile(value));
      }
      rows.add(row);
    }
    return new ValuesInsert(rows, target.defaults().generated());
  }

  /** The table's columns, as the first of the input. The hidden ones are left to full plans. */
  private PlanBuilder stored() {
    TableEntry entry = target.table().entry();
    Relation.Table relation =
        new Relation.Table(
            target.context().evaluation().catalog(),
            entry.schema(),
            entry.name(),
            new BatchSource(entry.name(), target.rules().columns(), List.of()),
            0,
            Set.of(),
            Set.of(),
            Set.of());
    PlanBuilder stored = target.context().binder().scan(relation, target.alias());
    addInput(stored.plan(), 0);
    return stored;
  }

  private void addInput(Plan rows, int offset) {
    List<Column> columns = rows.columns();
    for (int i = 0; i < columns.size(); i++) {
      leaves.put(columns.get(i), new RowExpression.InputColumn(offset + i, columns.get(i).type()));
    }
  }

  private Expr condition(PlanBuilder rows, ParsedExpression written) {
    Plan before = rows.plan();
    Expr condition = rows.condition(written, Exprs.TRUE);
    plain &= rows.plan() == before;
    return condition;
  }

  private Expr assign(PlanBuilder rows, ParsedExpression written, Target column) {
    if (written.asParameter().isPresent()) {
      AssignedParameter parameter = new AssignedParameter(written.asParameter().getAsInt(), column);
      Column standIn = new Column(column.name(), column.type());
      parameters.add(parameter);
      leaves.put(standIn, parameter);
      return standIn;
    }
    Plan before = rows.plan();
    Expr value = rows.assign(written, column, Exprs.TRUE);
    plain &= rows.plan() == before;
    return value;
  }

  private RowExpression compile(Expr expression) {
    return RowExpression.compile(
        plain ? expression : Exprs.nullOf(expression.type()),
        column -> requireNonNull(leaves.get(column)));
  }

  private KeyedChange.Update update(
      List<Dml.Assignment> assignments, List<Column> old, PlanBuilder rows) {
    SetClause set =
        SetClause.bind(assignments, target, old, (value, column) -> assign(rows, value, column));
    Map<Integer, RowExpression> values = new TreeMap<>();
    set.assigned().forEach(position -> values.put(position, compile(set.row().get(position))));
    return new KeyedChange.Update(values);
  }

  private @Nullable KeyedChange upsert(Dml.OnConflict clause, ValuesInsert proposed) {
    Arbiters all = Arbiters.of(clause, target);
    List<UniqueKey> arbiters = all.keys();
    if (arbiters.isEmpty()
        || !all.computed().isEmpty()
        || !target.rules().generated().isEmpty()
        || !arbiters.stream()
            .allMatch(
                key -> key.of(target.rules().types()).stream().allMatch(LookupKey::supports))) {
      return null;
    }
    KeyedChange.Match match =
        new KeyedChange.Conflict(
            arbiters.stream().map(key -> new LookupKey(key.positions(), true)).toList(), proposed);
    if (clause.assignments().isEmpty()) {
      return change(match, null, new KeyedChange.Keep(), new RowChanges.ChangeOnce());
    }
    PlanBuilder stored = stored();
    Plan offered =
        TableRows.scan(
            target.table(), new BatchSource("excluded", target.rules().columns(), List.of()));
    addInput(offered, target.width());
    PlanBuilder both =
        target
            .context()
            .binder()
            .rows(offered, "excluded")
            .join(Plan.JoinKind.LEFT, stored, ParsedExpression.TRUE);
    Expr filter = clause.where() == null ? null : condition(both, clause.where());
    KeyedChange.Update update = update(clause.assignments(), stored.plan().columns(), both);
    return change(
        match, filter, update, UpsertPlanner.onRepeat(arbiters.get(0), update.values().keySet()));
  }

  /** Finds rows by a unique key if the condition fixes all of one, or else by all that it fixes. */
  private @Nullable KeyedChange byKey(Expr condition, List<Column> old, KeyedChange.Action action) {
    List<Expr> rest = new ArrayList<>(Exprs.conjuncts(condition));
    Map<Integer, Expr> tests = new TreeMap<>();
    Map<Integer, Expr> values = new HashMap<>();
    for (Expr test : rest) {
      boolean equates = test instanceof Expr.Call call && call.function().equals("=");
      for (int side = 0; equates && side < 2; side++) {
        int position = old.indexOf(CastUnwrapping.withoutLosslessCasts(test.arguments().get(side)));
        Expr value = test.arguments().get(1 - side);
        if (position >= 0
            && LookupKey.supports(old.get(position).type())
            && Exprs.columns(value).isEmpty()
            && Functions.isDeterministic(value)
            && tests.putIfAbsent(position, test) == null) {
          values.put(position, value);
        }
      }
    }
    if (tests.isEmpty()) {
      return null;
    }
    LookupKey key =
        target.rules().keys().stream()
            .filter(unique -> tests.keySet().containsAll(unique.positions()))
            .findFirst()
            .map(unique -> new LookupKey(unique.positions(), true))
            .orElseGet(() -> new LookupKey(List.copyOf(tests.keySet()), false));
    key.positions().forEach(position -> rest.remove(tests.get(position)));
    return change(
        new KeyedChange.Equal(
            List.of(key), key.positions().stream().map(values::get).map(this::compile).toList()),
        rest.isEmpty() ? null : Exprs.and(rest),
        action,
        new RowChanges.ChangeOnce());
  }

  private KeyedChange change(
      KeyedChange.Match match,
      @Nullable Expr filter,
      KeyedChange.Action action,
      RowChanges.OnRepeat onRepeat) {
    return new KeyedChange(
        match,
        filter == null ? null : compile(filter),
        action,
        parameters,
        onRepeat,
        target.defaults().generated());
  }
}
