package dev.anabranch.database.history;

import dev.anabranch.database.diff.TableDiff;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A plan whose rows are changes: the {@link #sequence}, {@code diff_type}, the shown columns
 * before, and the shown columns after.
 */
record Changes(Plan plan) {
  static final Field SEQUENCE = new Field("_sequence", DataType.BIGINT);

  static List<Field> fields(List<Field> shown) {
    List<Field> fields =
        new ArrayList<>(List.of(SEQUENCE, new Field("diff_type", DataType.VARCHAR)));
    for (String prefix : List.of("from_", "to_")) {
      shown.forEach(field -> fields.add(new Field(prefix + field.name(), field.type())));
    }
    return fields;
  }

  /**
   * That of a step's changes. Its added rows come last, since they may take a removed row's key.
   */
  static long sequenceOf(int step, boolean added) {
    return 2L * step + (added ? 1 : 0);
  }

  static int stepOf(long sequence) {
    return (int) (sequence / 2);
  }

  Column sequence() {
    return plan.columns().get(0);
  }

  Expr is(String kind) {
    return Exprs.test("=", plan.columns().get(1), TableDiff.text(kind));
  }

  /** Those that have a row on this side. */
  Plan having(boolean before) {
    return new Plan.Filter(
        plan, Exprs.test("not", is(before ? TableDiff.ADDED : TableDiff.REMOVED)));
  }

  List<Column> row(boolean before) {
    List<Column> all = plan.columns();
    int width = (all.size() - 2) / 2;
    return before ? all.subList(2, 2 + width) : all.subList(2 + width, all.size());
  }

  /** The row after the change, or else the one that it removed. */
  List<Expr> eitherRow() {
    List<Column> before = row(true);
    List<Column> after = row(false);
    return IntStream.range(0, after.size())
        .<Expr>mapToObj(
            i ->
                new Expr.Case(
                    List.of(is(TableDiff.REMOVED), before.get(i), after.get(i)),
                    after.get(i).type()))
        .toList();
  }

  Plan sorted() {
    return new Plan.Sort(plan, List.of(new Plan.SortKey(sequence(), false, false)));
  }
}
