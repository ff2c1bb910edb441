package dev.anabranch.planner.parse;

import org.apache.calcite.sql.SqlNode;

/** A parsed statement. Queries and expressions inside it are Calcite's nodes. */
public sealed interface Syntax
    permits Dml,
        Ddl,
        Versioning,
        Show,
        Control,
        Syntax.Query,
        Syntax.Explain,
        Syntax.Optimize,
        Syntax.Shutdown {
  record Query(SqlNode query) implements Syntax {}

  record Explain(boolean analyze, Syntax statement) implements Syntax {}

  record Optimize(TableName table) implements Syntax {}

  record Shutdown() implements Syntax {}
}
