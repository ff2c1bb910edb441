package dev.anabranch.engine.rowmerge;

import static dev.anabranch.engine.rowmerge.Cells.choose;
import static dev.anabranch.engine.rowmerge.Cells.not;
import static dev.anabranch.engine.rowmerge.Cells.onlyIf;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Plans the three-way merge, cell by cell, of each row whose key the source changed. A cell takes
 * the value of the side that changed it. If both changed it to different values, the row conflicts.
 *
 * <pre>
 *           id  name  qty
 *  base      1  pen     5
 *  source    1  pen     7
 *  target    1  ink     5
 *  merged    1  ink     7    a "blend": neither side has this row, so it must be written
 * </pre>
 */
public final class KeyedMerge {
  private final LocatedRows base;
  private final LocatedRows source;
  private final LocatedRows target;
  private final boolean sourceWins;
  private final List<Column> keyColumns;
  private final Column conflict = new Column("kind", DataType.VARCHAR);
  private final Plan rows;
  private final Map<Integer, CellRule> rules;
  private final Map<Integer, Optional<Expr>> backfills;
  private final Map<CellRule.Rows, Expr> flags = new HashMap<>();

  /**
   * Joins the source's changes with the target's rows by key.
   *
   * @param targetRows at least the target's rows that have one of the changed keys
   * @param sourceWins whether conflicts are resolved for the source, or else for the target
   * @param rules by position, for the columns that are not plain
   * @param backfills by position, what adding a column put in the old rows; empty if that is not
   *     known. Gaining it is no update that a delete would conflict with.
   */
  public KeyedMerge(
      KeyedChanges changes,
      List<RowSource> targetRows,
      List<Integer> key,
      boolean sourceWins,
      Map<Integer, CellRule> rules,
      Map<Integer, Optional<Expr>> backfills) {
    this.rules = rules;
    this.backfills = backfills;
    this.base = changes.before();
    this.source = changes.after();
    this.target = LocatedRows.of(targetRows);
    this.sourceWins = sourceWins;
    List<Plan.Assignment> keys = new ArrayList<>();
    for (int part : key) {
      Column old = base.values().get(part);
      Expr either = new Expr.Coalesce(List.of(old, source.values().get(part)), old.type());
      keys.add(new Plan.Assignment(old.fresh(), either));
    }
    this.keyColumns = keys.stream().map(Plan.Assignment::column).toList();
    Plan keyed = Plan.Project.extend(changes.plan(), keys);
    Plan joined =
        Cells.join(Plan.JoinKind.LEFT, keyed, keyColumns, target.plan(), target.values(key));
    for (CellRule rule : rules.values()) {
      joined = flag(flag(joined, rule.repeated()), rule.computed());
    }
    this.rows = Plan.Project.extend(joined, List.of(new Plan.Assignment(conflict, conflictKind())));
  }

  /** Adds what it takes to test whether a row is one of these. */
  private Plan flag(Plan input, CellRule.Rows some) {
    Supplier<Plan> keys = some.keys();
    if (keys == null || flags.containsKey(some)) {
      return input;
    }
    Plan listed = keys.get();
    flags.put(some, Exprs.test("is not null", listed.columns().get(0)));
    Plan distinct = new Plan.Aggregate(listed, listed.columns(), List.of());
    return Cells.join(Plan.JoinKind.LEFT, input, keyColumns, distinct, listed.columns());
  }

  private Expr isAmong(CellRule.Rows some) {
    return flags.getOrDefault(some, some.all() ? Exprs.TRUE : Exprs.FALSE);
  }

  private CellRule ruleOf(int cell) {
    return rules.getOrDefault(cell, CellRule.PLAIN);
  }

  private Expr changedByBoth(int cell) {
    return Exprs.and(changed(source, cell), changed(target, cell));
  }

  /** Whether the column's rule gives the merged cell. No rule can do anything with a null. */
  private Expr settled(int cell) {
    Expr given = Exprs.and(changedByBoth(cell), known(source, cell), known(target, cell));
    return switch (ruleOf(cell).kind()) {
      case CONFLICT, GENERATED -> Exprs.FALSE;
      case MAX, MIN -> given;
      case SUM -> Exprs.and(given, known(base, cell), not(isAmong(ruleOf(cell).repeated())));
    };
  }

  private static Expr known(LocatedRows side, int cell) {
    return Exprs.test("is not null", side.values().get(cell));
  }

  private Expr summed(int cell) {
    return ruleOf(cell).kind() == CellRule.Kind.SUM ? settled(cell) : Exprs.FALSE;
  }

  private Expr anySummed() {
    return Exprs.or(rules.keySet().stream().sorted().map(this::summed).toList());
  }

  private Expr clashes(int cell) {
    if (!rules.containsKey(cell)) {
      return Exprs.and(changedByBoth(cell), sidesDiffer(cell));
    }
    return ruleOf(cell).kind() == CellRule.Kind.GENERATED
        ? Exprs.FALSE
        : Exprs.and(
            changedByBoth(cell),
            not(settled(cell)),
            Exprs.or(List.of(sidesDiffer(cell), isAmong(ruleOf(cell).computed()))));
  }

  /** The keys of the rows in which this cell is in conflict, although both sides agree on it. */
  public Plan lostUpdates(int cell) {
    Expr lost = Exprs.and(inAllThree(), clashes(cell), not(sidesDiffer(cell)));
    return Plan.Project.keep(new Plan.Filter(rows, lost), keyColumns);
  }

  private Expr conflictKind() {
    Expr targetChanged = anyCell(cell -> updated(target, cell));
    Expr differ = not(Cells.same(source.values(), target.values()));
    Expr clash = anyCell(this::clashes);
    return new Expr.Case(
        List.of(
            source.absent(),
            onlyIf(Exprs.and(target.present(), targetChanged), text("delete/update")),
            base.absent(),
            onlyIf(Exprs.and(target.present(), differ), text("insert/insert")),
            target.absent(),
            onlyIf(anyCell(cell -> updated(source, cell)), text("update/delete")),
            onlyIf(clash, text("update/update"))),
        DataType.VARCHAR);
  }

  /** The kind of each conflict, and then the base's, the source's and the target's values. */
  public Plan conflicts() {
    List<Column> columns = new ArrayList<>(List.of(conflict));
    Stream.of(base, source, target).forEach(side -> columns.addAll(side.values()));
    return Plan.Project.keep(new Plan.Filter(rows, inConflict()), columns);
  }

  /** The keys that are in conflict. */
  public Plan conflictingKeys() {
    return Plan.Project.keep(new Plan.Filter(rows, inConflict()), keyColumns);
  }

  /** For each row in conflict, whether each cell has a part in that. */
  public Plan conflictingCells() {
    return Cells.select(
        new Plan.Filter(rows, inConflict()),
        IntStream.range(0, base.values().size()).mapToObj(this::isContested).toList());
  }

  private Expr isContested(int cell) {
    return new Expr.Case(
        List.of(
            source.absent(),
            updated(target, cell),
            base.absent(),
            sidesDiffer(cell),
            target.absent(),
            updated(source, cell),
            clashes(cell)),
        DataType.BOOLEAN);
  }

  /**
   * The changes to the target. The columns are the file and position of a target row to delete,
   * those of a source row to add, whether a {@linkplain #blends blend} replaces the row, and
   * whether it is in conflict.
   */
  public Plan edits() {
    Expr whole =
        choose(
            inConflict(),
            sourceWins ? Exprs.TRUE : Exprs.FALSE,
            Exprs.or(List.of(source.absent(), Exprs.and(base.absent(), target.absent()))));
    Expr replaced =
        choose(inAllThree(), Exprs.or(List.of(anyCell(this::needsSource), anySummed())), whole);
    Expr taken = Exprs.and(replaced, not(isBlend()));
    return Cells.select(
        rows,
        List.of(
            onlyIf(replaced, target.file()),
            target.position(),
            onlyIf(taken, source.file()),
            source.position(),
            isBlend(),
            inConflict()));
  }

  /** The merged rows that neither side has: some cells from each. */
  public Plan blends() {
    List<Expr> cells = IntStream.range(0, base.values().size()).mapToObj(this::mergedCell).toList();
    return Cells.select(new Plan.Filter(rows, isBlend()), cells);
  }

  private Expr mergedCell(int cell) {
    Column ours = target.values().get(cell);
    Expr chosen = choose(needsSource(cell), source.values().get(cell), ours);
    if (ruleOf(cell).kind() != CellRule.Kind.SUM) {
      return chosen;
    }
    Expr sum =
        Functions.call(
            "+", ours, Functions.call("-", source.values().get(cell), base.values().get(cell)));
    return choose(summed(cell), new Expr.Cast(sum, ours.type(), Expr.Cast.Mode.ASSIGNMENT), chosen);
  }

  private Expr isBlend() {
    Expr mixed = Exprs.and(anyCell(this::needsSource), anyCell(this::needsTarget));
    return Exprs.and(inAllThree(), Exprs.or(List.of(mixed, anySummed())));
  }

  private Expr needsSource(int cell) {
    return prevails(source, target, sourceWins, cell);
  }

  private Expr needsTarget(int cell) {
    return prevails(target, source, !sourceWins, cell);
  }

  /** Whether the merged cell takes this side's value, and that differs from the other side's. */
  private Expr prevails(LocatedRows side, LocatedRows other, boolean wins, int cell) {
    Expr plain =
        Exprs.and(changed(side, cell), wins ? sidesDiffer(cell) : not(changed(other, cell)));
    CellRule.Kind kind = ruleOf(cell).kind();
    return kind == CellRule.Kind.MAX || kind == CellRule.Kind.MIN
        ? choose(
            settled(cell),
            Exprs.test(
                kind == CellRule.Kind.MAX ? ">" : "<",
                side.values().get(cell),
                other.values().get(cell)),
            plain)
        : plain;
  }

  /** Where both sides added a column, what it was filled with gives way to the other's value. */
  private Expr changed(LocatedRows side, int cell) {
    Expr differs = not(Cells.same(base.values().get(cell), side.values().get(cell)));
    LocatedRows other = side == source ? target : source;
    return backfills
        .getOrDefault(cell, Optional.empty())
        .map(
            value ->
                Exprs.and(
                    differs,
                    not(
                        Exprs.and(
                            Cells.same(side.values().get(cell), value),
                            known(other, cell),
                            sidesDiffer(cell)))))
        .orElse(differs);
  }

  private Expr updated(LocatedRows side, int cell) {
    Optional<Expr> backfill = backfills.get(cell);
    return backfill == null
        ? changed(side, cell)
        : backfill
            .map(
                value ->
                    Exprs.and(changed(side, cell), not(Cells.same(side.values().get(cell), value))))
            .orElse(Exprs.FALSE);
  }

  private Expr sidesDiffer(int cell) {
    return not(Cells.same(source.values().get(cell), target.values().get(cell)));
  }

  private Expr anyCell(IntFunction<Expr> test) {
    return Exprs.or(IntStream.range(0, base.values().size()).mapToObj(test).toList());
  }

  private Expr inAllThree() {
    return Exprs.and(base.present(), source.present(), target.present());
  }

  private Expr inConflict() {
    return Exprs.test("is not null", conflict);
  }

  private static Expr text(String value) {
    return new Expr.Literal(value, DataType.VARCHAR);
  }
}
