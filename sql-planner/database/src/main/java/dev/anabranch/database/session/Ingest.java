package dev.anabranch.database.session;

import dev.anabranch.compiler.parse.Loading;
import dev.anabranch.database.resolve.FileFunctions;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;

/** The SQL that moves rows in from outside, and out again. The module above this one has it. */
public interface Ingest extends FileFunctions {
  Statement<StatementContext> statement(Loading syntax);
}
