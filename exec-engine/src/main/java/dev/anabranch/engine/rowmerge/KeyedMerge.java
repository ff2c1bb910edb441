package dev.anabranch.engine.rowmerge;

import static dev.anabranch.engine.rowmerge.Cells.choose;
import static dev.anabranch.engine.rowmerge.Cells.not;
import static dev.anabranch.engine.rowmerge.Cells.onlyIf;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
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

  /**
   * Joins the source's changes with the target's rows by key.
   *
   * @param targetRows at least the target's rows that have one of the changed keys
   * @param sourceWins whether conflicts are resolved for the source, or else for the target
   */
  public KeyedMerge(
      KeyedChanges changes, List<RowSource> targetRows, List<Integer> key, boolean sourceWins) {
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
    this.rows = Plan.Project.extend(joined, List.of(new Plan.Assignment(conflict, conflictKind())));
  }

  private Expr conflictKind() {
    Expr targetChanged = not(Cells.same(base.values(), target.values()));
    Expr differ = not(Cells.same(source.values(), target.values()));
    Expr clash = anyCell(i -> Exprs.and(changed(source, i), changed(target, i), sidesDiffer(i)));
    return new Expr.Case(
        List.of(
            source.absent(),
            onlyIf(Exprs.and(target.present(), targetChanged), text("delete/update")),
            base.absent(),
            onlyIf(Exprs.and(target.present(), differ), text("insert/insert")),
            target.absent(),
            text("update/delete"),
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

  /**
   * The changes to the target. The columns are the file and position of a target row to delete,
   * those of a source row to add, whether a {@linkplain #blends blend} replaces the row, and
   * whether it is in conflict.
   */
  public Plan edits() {
    Expr settled =
        choose(
            inConflict(),
            sourceWins ? Exprs.TRUE : Exprs.FALSE,
            not(Exprs.and(source.present(), target.present())));
    Expr replaced = choose(inAllThree(), anyCell(this::needsSource), settled);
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
    List<Expr> cells =
        IntStream.range(0, base.values().size())
            .mapToObj(i -> choose(needsSource(i), source.values().get(i), target.values().get(i)))
            .toList();
    return Cells.select(new Plan.Filter(rows, isBlend()), cells);
  }

  private Expr isBlend() {
    return Exprs.and(inAllThree(), anyCell(this::needsSource), anyCell(this::needsTarget));
  }

  private Expr needsSource(int cell) {
    return prevails(source, target, sourceWins, cell);
  }

  private Expr needsTarget(int cell) {
    return prevails(target, source, !sourceWins, cell);
  }

  /** Whether the merged cell takes this side's value, and that differs from the other side's. */
  private Expr prevails(LocatedRows side, LocatedRows other, boolean wins, int cell) {
    return Exprs.and(changed(side, cell), wins ? sidesDiffer(cell) : not(changed(other, cell)));
  }

  private Expr changed(LocatedRows side, int cell) {
    return not(Cells.same(base.values().get(cell), side.values().get(cell)));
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
