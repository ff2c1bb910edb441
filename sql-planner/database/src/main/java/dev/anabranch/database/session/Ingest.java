package dev.anabranch.database.session;

import dev.anabranch.compiler.parse.Loading;
import dev.anabranch.database.resolve.FileFunctions;
import dev.anabranch.database.statement.Statement;

/** The SQL that moves rows in from outside, and out again. The module above this one has it. */
public interface Ingest extends FileFunctions {
  Statement statement(Loading syntax);
}
