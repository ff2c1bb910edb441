package dev.anabranch.compiler.parse;

import java.time.Duration;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** A parsed statement. Queries and expressions inside it are Calcite's nodes. */
public sealed interface Syntax
    permits Dml,
        Ddl,
        Versioning,
        Show,
        Control,
        Loading,
        Syntax.Query,
        Syntax.Returning,
        Syntax.Explain,
        Syntax.Optimize,
        Syntax.Register,
        Syntax.Vacuum,
        Syntax.CheckCatalog,
        Syntax.Shutdown {
  record Query(SqlNode query) implements Syntax {}

  /** A change of rows, and the select list after its {@code RETURNING}. */
  record Returning(Dml change, SqlNodeList items) implements Syntax {}

  record Explain(boolean analyze, Syntax statement) implements Syntax {}

  record Optimize(TableName table) implements Syntax {}

  /** The source is a metadata {@code file}, or else the table that {@code source} names. */
  record Register(
      TableName table, boolean ifNotExists, @Nullable Argument file, List<String> source)
      implements Syntax {}

  record Vacuum(Duration retain, boolean dryRun) implements Syntax {}

  record CheckCatalog(@Nullable At at) implements Syntax {}

  record Shutdown() implements Syntax {}
}
