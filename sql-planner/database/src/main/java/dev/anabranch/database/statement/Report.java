package dev.anabranch.database.statement;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.resolve.Run;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.source.RowSource;
import java.util.List;
import java.util.stream.IntStream;

/** A statement that changes nothing, and answers with the rows of a source. */
public interface Report extends Statement {
  RowSource rows(Run run);

  @Override
  default List<ResultColumn> describe(Run run) {
    return rows(run).fields().stream().map(ResultColumn::of).toList();
  }

  @Override
  default Result run(Run run) {
    RowSource source = rows(run);
    List<Column> columns =
        source.fields().stream().map(field -> new Column(field.name(), field.type())).toList();
    Plan scan = new Plan.Scan(source, IntStream.range(0, columns.size()).boxed().toList(), columns);
    return Result.command(
        new ResultStream(source.fields().stream().map(ResultColumn::of).toList(), run.run(scan)),
        0);
  }
}
