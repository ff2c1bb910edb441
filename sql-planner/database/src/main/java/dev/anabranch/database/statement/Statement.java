package dev.anabranch.database.statement;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.Result;
import java.util.List;

/**
 * A parsed statement that can run. It may be run many times, by one thread at a time.
 *
 * @param <C> all that it may use
 */
public interface Statement<C extends StatementContext> {
  Result run(C context);

  /** Binds what it holds, so that its parameters get types, and gives the columns of its rows. */
  default List<ResultColumn> describe(C context) {
    return List.of();
  }
}
