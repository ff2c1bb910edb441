package dev.anabranch.engine.rowmerge;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.source.RowSource;
import java.util.List;
import java.util.stream.IntStream;

/** A plan of a table's rows, each with the file and position where it is stored. */
public record LocatedRows(Plan plan, List<Column> values, Column file, Column position) {
  /** The rows of one or more sources whose fields are the values, the file and the position. */
  public static LocatedRows of(List<RowSource> sources) {
    List<Plan> scans = sources.stream().map(LocatedRows::scan).toList();
    Plan plan = Cells.union(scans);
    List<Column> columns = plan.columns();
    int width = columns.size() - 2;
    return new LocatedRows(
        plan, columns.subList(0, width), columns.get(width), columns.get(width + 1));
  }

  public static LocatedRows of(RowSource source) {
    return of(List.of(source));
  }

  private static Plan scan(RowSource source) {
    List<Column> columns =
        source.fields().stream().map(field -> new Column(field.name(), field.type())).toList();
    return new Plan.Scan(source, IntStream.range(0, columns.size()).boxed().toList(), columns);
  }

  /** The same columns over another plan that outputs them, such as a filter of this one. */
  public LocatedRows in(Plan narrower) {
    return new LocatedRows(narrower, values, file, position);
  }

  /** The values at these positions. */
  public List<Column> values(List<Integer> positions) {
    return positions.stream().map(values::get).toList();
  }

  /** After an outer join: whether there is such a row. */
  public Expr present() {
    return Exprs.test("is not null", position);
  }

  public Expr absent() {
    return Exprs.test("is null", position);
  }
}
