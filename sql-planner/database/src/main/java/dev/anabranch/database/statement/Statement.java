package dev.anabranch.database.statement;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.Result;
import java.util.List;

/**
 * A parsed statement that can run. It may be run many times. A query or a change of rows is shared
 * by a database's connections, and so runs on several threads at once.
 *
 * @param <C> the context that it needs, which limits what it can reach
 */
public interface Statement<C extends StatementContext> {
  Result run(C context);

  /**
   * Binds the statement without running it, which infers its parameters' types, and returns its
   * result columns.
   */
  default List<ResultColumn> describe(C context) {
    return List.of();
  }
}
