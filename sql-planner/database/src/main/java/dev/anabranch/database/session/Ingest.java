package dev.anabranch.database.session;

import dev.anabranch.compiler.syntax.Loading;
import dev.anabranch.database.resolve.FileFunctions;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;

/**
 * The load and export statements, and the file functions. The ingest module implements this, since
 * it depends on this module.
 */
public interface Ingest extends FileFunctions {
  Statement<StatementContext> statement(Loading syntax);
}
