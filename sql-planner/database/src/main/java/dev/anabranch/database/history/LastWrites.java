package dev.anabranch.database.history;

import dev.anabranch.database.diff.TableDiff;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Finds the step of a line that last wrote each of some rows, with one join, however many steps
 * there are.
 *
 * <p>Without a key, equal rows form a stack: a delete takes the newest copy. Counting back from the
 * newest step, the k-th copy came with the first step at which k more copies had been added than
 * removed.
 *
 * <pre>
 * step      1   2   3   4
 * copies   +1  +1  -1  +1
 * count     2   1   0   1     so the two copies that are left came with steps 4 and 1
 * </pre>
 */
record LastWrites(
    HistoryRun run, List<HistoryStep> steps, List<Field> shown, VersionFilter filter) {

  /**
   * The rows, each followed by the {@link Changes#sequence} of its write, or null.
   *
   * @param key columns that tell all versions' rows apart, if the steps lead right up to these rows
   */
  Plan of(Plan rows, List<Integer> key, boolean distinct) {
    if (steps.isEmpty()) {
      return Cells.select(rows, Extended.plus(rows.columns(), Exprs.nullOf(DataType.BIGINT)));
    }
    Extended wanted = new Extended(rows);
    List<Expr> values = cast(rows.columns(), shown);
    List<Column> identity = wanted.add(key.isEmpty() ? Cells.identity(values) : pick(values, key));
    if (key.isEmpty()) {
      Column copy = distinct ? wanted.add(List.of(bigint(1))).get(0) : wanted.number(identity);
      identity = Extended.plus(identity, copy);
    }
    Plan writes = key.isEmpty() ? byCopy() : byKey(key);
    List<Column> found = writes.columns();
    return Plan.Project.keep(
        Cells.join(
            Plan.JoinKind.LEFT, wanted.plan(), identity, writes, found.subList(0, identity.size())),
        Extended.plus(rows.columns(), found.get(identity.size())));
  }

  static List<Expr> cast(List<Column> row, List<Field> shown) {
    return IntStream.range(0, shown.size())
        .mapToObj(i -> Exprs.cast(row.get(i), shown.get(i).type()))
        .toList();
  }

  private Plan byKey(List<Integer> key) {
    Plan writes =
        read(
            StepDiffs.Form.UNORDERED,
            Extended.plus(pick(shown, key), Changes.SEQUENCE),
            changes ->
                Cells.select(
                    changes.having(false),
                    Extended.plus(pick(changes.row(false), key), changes.sequence())));
    return newest(
        writes, writes.columns().subList(0, key.size()), writes.columns().get(key.size()));
  }

  private Plan byCopy() {
    Plan writes =
        read(
            StepDiffs.Form.UNPAIRED,
            Extended.plus(
                Extended.plus(shown, Changes.SEQUENCE), new Field("copies", DataType.INT)),
            changes -> {
              Expr copies =
                  new Expr.Case(
                      List.of(
                          changes.is(TableDiff.ADDED),
                          new Expr.Literal(1, DataType.INT),
                          new Expr.Literal(-1, DataType.INT)),
                      DataType.INT);
              return Cells.select(
                  changes.plan(),
                  Extended.plus(Extended.plus(changes.eitherRow(), changes.sequence()), copies));
            });
    Column sequence = writes.columns().get(shown.size());
    Extended counted = new Extended(writes);
    List<Column> identity = counted.add(Cells.identity(writes.columns().subList(0, shown.size())));
    Column count =
        counted.running(
            identity,
            List.of(new Plan.SortKey(sequence, true, false)),
            AggregateCall.of(
                new Column("count", DataType.BIGINT),
                "sum",
                writes.columns().get(shown.size() + 1)));
    // The count reaches each positive value first at an addition.
    return newest(
        new Plan.Filter(counted.plan(), Exprs.test(">", count, bigint(0))),
        Extended.plus(identity, count),
        sequence);
  }

  private Plan read(StepDiffs.Form form, List<Field> fields, Function<Changes, Plan> select) {
    return StreamedRows.plan(
        "writes", fields, () -> StepDiffs.of(run, steps, 0, shown, filter, form, select));
  }

  private static Plan newest(Plan writes, List<Column> identity, Column sequence) {
    return new Plan.Aggregate(
        writes, identity, List.of(AggregateCall.of(sequence.fresh(), "max", sequence)));
  }

  private static <T> List<T> pick(List<T> all, List<Integer> positions) {
    return positions.stream().map(all::get).toList();
  }

  private static Expr bigint(long value) {
    return new Expr.Literal(value, DataType.BIGINT);
  }
}
