package dev.anabranch.database.modify;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.compiler.syntax.Dml;
import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import dev.anabranch.compiler.translate.PlanBuilder;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Plans {@code MERGE INTO} as one join of source and target. Each joined row gets the number of the
 * first {@code WHEN} clause that applies to it, and each new value is a {@code CASE} on that
 * number.
 */
final class MergePlanner {
  private final Dml.Merge merge;
  private final TargetTable target;
  private final List<Column> old;
  private final Column fromSource = new Column("_source", DataType.BOOLEAN);
  private final Column clauseNumber = new Column("_clause", DataType.INT);
  private final PlanBuilder sourceNames;
  private final PlanBuilder targetNames;
  private final PlanBuilder bothNames;
  private final Set<Integer> assigned = new HashSet<>();
  private Plan plan;

  private MergePlanner(Dml.Merge merge, TargetTable target) {
    this.merge = merge;
    this.target = target;
    targetNames = target.scan();
    old = targetNames.plan().columns();
    PlanBuilder source = target.context().binder().from(merge.source());
    sourceNames =
        source.over(
            Plan.Project.extend(
                source.plan(), List.of(new Plan.Assignment(fromSource, Exprs.TRUE))));
    boolean allOfSource = has(Dml.Match.NOT_MATCHED);
    if (has(Dml.Match.NOT_MATCHED_BY_SOURCE)) {
      Plan.JoinKind kind = allOfSource ? Plan.JoinKind.FULL : Plan.JoinKind.LEFT;
      bothNames = targetNames.join(kind, sourceNames, merge.on());
    } else {
      Plan.JoinKind kind = allOfSource ? Plan.JoinKind.LEFT : Plan.JoinKind.INNER;
      bothNames = sourceNames.join(kind, targetNames, merge.on());
    }
    plan = bothNames.plan();
  }

  static RowChanges plan(Dml.Merge merge, TargetTable target) {
    return new MergePlanner(merge, target).changes();
  }

  private boolean has(Dml.Match match) {
    return merge.clauses().stream().anyMatch(clause -> clause.match() == match);
  }

  private RowChanges changes() {
    keepRowsThatAClauseActsOn();
    List<Expr> writing = new ArrayList<>();
    List<List<Expr>> newRows = new ArrayList<>();
    for (int number = 0; number < merge.clauses().size(); number++) {
      Dml.When clause = merge.clauses().get(number);
      if (clause.action() instanceof Dml.UpdateRow || clause.action() instanceof Dml.InsertRow) {
        writing.add(takenBy(number));
        newRows.add(newRow(clause, takenBy(number)));
      }
    }
    List<Expr> row = new ArrayList<>();
    while (!writing.isEmpty() && row.size() < target.width()) {
      row.add(choose(row.size(), writing, newRows));
    }
    return new RowChanges(
        RowChanges.project(plan, row, old, Exprs.or(writing)),
        !writing.isEmpty(),
        true,
        assigned,
        new RowChanges.Refuse("MERGE", List.of()),
        matchedOn());
  }

  /**
   * The field ids of the {@code ON} columns, which act as a key when branches of a table with no
   * key are merged. A column that {@code ON} only filters by, as in {@code t.day > ?}, counts only
   * if there is no other.
   */
  private List<Integer> matchedOn() {
    if (!target.table().mergesAsBag()
        || merge.clauses().stream().noneMatch(when -> when.action() instanceof Dml.InsertRow)) {
      return List.of();
    }
    List<Column> own = old.subList(0, target.width());
    PlanBuilder pairs = targetNames.join(Plan.JoinKind.INNER, sourceNames, ParsedExpression.TRUE);
    Expr on = pairs.condition(merge.on(), Exprs.TRUE);
    Set<Column> matched = new HashSet<>();
    for (Expr part : Exprs.conjuncts(on)) {
      if (!own.containsAll(Exprs.columns(part))
          || (part instanceof Expr.Call call && call.function().equals("="))) {
        Exprs.addColumns(part, matched);
      }
    }
    if (Collections.disjoint(matched, own)) {
      matched.addAll(Plans.readAmong(new Plan.Filter(pairs.plan(), on), own));
    }
    List<NestedField> fields = target.table().schema().columns();
    return own.stream()
        .filter(matched::contains)
        .map(column -> fields.get(own.indexOf(column)).fieldId())
        .sorted()
        .toList();
  }

  private void keepRowsThatAClauseActsOn() {
    List<Expr> branches = new ArrayList<>();
    List<Object> acting = new ArrayList<>();
    for (int number = 0; number < merge.clauses().size(); number++) {
      Dml.When clause = merge.clauses().get(number);
      Expr applies = isOfKind(clause.match());
      if (clause.condition() != null) {
        PlanBuilder rows = visibleTo(clause);
        Expr reached = Exprs.and(applies, Exprs.test("is null", firstOf(branches)));
        applies = Exprs.and(applies, rows.condition(clause.condition(), reached));
        plan = rows.plan();
      }
      branches.add(applies);
      branches.add(new Expr.Literal(number, DataType.INT));
      if (!(clause.action() instanceof Dml.DoNothing)) {
        acting.add(number);
      }
    }
    plan =
        new Plan.Filter(
            Plan.Project.extend(
                plan, List.of(new Plan.Assignment(clauseNumber, firstOf(branches)))),
            acting.isEmpty() ? Exprs.FALSE : new Expr.In(clauseNumber, acting, false));
  }

  /** The number of the first clause that applies, or null. */
  private static Expr firstOf(List<Expr> branches) {
    List<Expr> arguments = new ArrayList<>(branches);
    arguments.add(Exprs.nullOf(DataType.INT));
    return branches.isEmpty() ? arguments.get(0) : new Expr.Case(arguments, DataType.INT);
  }

  private Expr isOfKind(Dml.Match match) {
    Column position = old.get(old.size() - 1);
    return switch (match) {
      case MATCHED ->
          Exprs.and(Exprs.test("is not null", position), Exprs.test("is not null", fromSource));
      case NOT_MATCHED -> Exprs.test("is null", position);
      case NOT_MATCHED_BY_SOURCE -> Exprs.test("is null", fromSource);
    };
  }

  /**
   * The names in a clause's scope: {@code NOT MATCHED} sees only the source, and {@code NOT MATCHED
   * BY SOURCE} only the target.
   */
  private PlanBuilder visibleTo(Dml.When clause) {
    PlanBuilder names =
        switch (clause.match()) {
          case MATCHED -> bothNames;
          case NOT_MATCHED -> sourceNames;
          case NOT_MATCHED_BY_SOURCE -> targetNames;
        };
    return names.over(plan);
  }

  private Expr takenBy(int number) {
    return Exprs.test("=", clauseNumber, new Expr.Literal(number, DataType.INT));
  }

  private List<Expr> newRow(Dml.When clause, Expr guard) {
    boolean star =
        clause.action() instanceof Dml.UpdateRow set
            ? set.assignments().isEmpty()
            : ((Dml.InsertRow) clause.action()).star();
    PlanBuilder rows = star ? sourceNames.over(plan) : visibleTo(clause);
    List<Expr> row;
    if (clause.action() instanceof Dml.UpdateRow update) {
      SetClause set =
          SetClause.bind(star ? namesakes() : update.assignments(), target, old, rows, guard);
      assigned.addAll(set.assigned());
      row = set.row();
    } else {
      row =
          insertedRow(star ? insertOf(namesakes()) : (Dml.InsertRow) clause.action(), rows, guard);
      assigned.addAll(TargetTable.everyColumn(row));
    }
    plan = rows.plan();
    return row;
  }

  /** What {@code *} stands for: each column that takes values gets the source's of its name. */
  private List<Dml.Assignment> namesakes() {
    TableDefinition definition = target.table().definition();
    return target.table().schema().columns().stream()
        .filter(column -> !definition.generated().containsKey(column.fieldId()))
        .filter(
            column ->
                Optional.ofNullable(definition.identities().get(column.fieldId()))
                    .filter(Sequence::always)
                    .isEmpty())
        .map(
            column ->
                new Dml.Assignment(
                    List.of(column.name()), Parser.expression(Names.quote(column.name()))))
        .toList();
  }

  private static Dml.InsertRow insertOf(List<Dml.Assignment> all) {
    return new Dml.InsertRow(
        all.stream().map(one -> one.column().get(0)).toList(),
        all.stream().map(Dml.Assignment::value).toList(),
        Dml.Overriding.NOTHING,
        false);
  }

  private List<Expr> insertedRow(Dml.InsertRow insert, PlanBuilder rows, Expr guard) {
    List<Integer> positions =
        insert.values().isEmpty()
            ? List.of()
            : target.positions(insert.columns(), insert.values().size());
    return target.overriding(
        insert.overriding(),
        target.bindRow(
            positions, insert.values(), (value, column) -> rows.assign(value, column, guard)));
  }

  private Expr choose(int position, List<Expr> conditions, List<List<Expr>> rows) {
    Column unchanged = old.get(position);
    List<Expr> branches = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      if (rows.get(i).get(position) != unchanged) {
        branches.add(conditions.get(i));
        branches.add(rows.get(i).get(position));
      }
    }
    branches.add(unchanged);
    return branches.size() == 1 ? unchanged : new Expr.Case(branches, unchanged.type());
  }
}
