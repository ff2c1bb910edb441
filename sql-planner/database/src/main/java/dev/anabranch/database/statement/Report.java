package dev.anabranch.database.statement;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.source.RowSource;
import java.util.List;
import java.util.stream.IntStream;

/** A statement that changes nothing, and answers with the rows of a source. */
public interface Report<C extends StatementContext> extends Statement<C> {
  RowSource rows(C context);

  @Override
  default List<ResultColumn> describe(C context) {
    return rows(context).fields().stream().map(ResultColumn::of).toList();
  }

  @Override
  default Result run(C context) {
    RowSource source = rows(context);
    List<Column> columns =
        source.fields().stream().map(field -> new Column(field.name(), field.type())).toList();
    Plan scan = new Plan.Scan(source, IntStream.range(0, columns.size()).boxed().toList(), columns);
    return Result.command(
        new ResultStream(
            source.fields().stream().map(ResultColumn::of).toList(), context.run(scan)),
        0);
  }
}
