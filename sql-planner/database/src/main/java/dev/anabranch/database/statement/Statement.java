package dev.anabranch.database.statement;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.resolve.Run;
import dev.anabranch.database.result.BatchResult;
import dev.anabranch.database.result.Result;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A parsed statement that can run. It may be run many times, by one thread at a time. */
public interface Statement {
  Result run(Run run);

  /** Binds what it holds, so that its parameters get types, and gives the columns of its rows. */
  default List<ResultColumn> describe(Run run) {
    return List.of();
  }

  /** Runs once for each row of parameters. */
  default BatchResult runBatch(Run run, List<List<@Nullable Object>> rows) {
    long[] counts = new long[rows.size()];
    for (int i = 0; i < counts.length; i++) {
      run.evaluation().cancellation().check();
      counts[i] = run(run.withParameters(rows.get(i))).updateCount();
    }
    return new BatchResult(counts, null);
  }
}
