package dev.anabranch.ingest.statement;

import dev.anabranch.compiler.syntax.Loading;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.session.Ingest;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.ingest.read.FileFunction;
import dev.anabranch.ingest.sync.Sync;
import dev.anabranch.storage.source.RowSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The entry point of this module: maps each load or export statement, and each file function, to
 * the class that runs it.
 */
public final class IngestSql implements Ingest, Loading.Visitor<Statement<StatementContext>> {
  @Override
  public RowSource read(String function, List<@Nullable Object> arguments, QueryContext context) {
    return FileFunction.open(function, arguments, context);
  }

  @Override
  public Statement<StatementContext> statement(Loading syntax) {
    return syntax.accept(this);
  }

  @Override
  public Statement<StatementContext> visit(Loading.CopyFiles copy) {
    return new CopyFiles(copy);
  }

  @Override
  public Statement<StatementContext> visit(Loading.CopyTopic copy) {
    return new CopyTopic(copy);
  }

  @Override
  public Statement<StatementContext> visit(Loading.Sync sync) {
    return new Sync(sync);
  }

  @Override
  public Statement<StatementContext> visit(Loading.Export export) {
    return new CopyToFile(export);
  }

  @Override
  public Statement<StatementContext> visit(Loading.CreatePipe create) {
    return new Pipes.Create(create);
  }

  @Override
  public Statement<StatementContext> visit(Loading.RefreshPipe refresh) {
    return new Pipes.Refresh(refresh.name());
  }

  @Override
  public Statement<StatementContext> visit(Loading.DropPipe drop) {
    return new Pipes.Drop(drop);
  }

  @Override
  public Statement<StatementContext> visit(Loading.ShowPipes show) {
    return new Pipes.Show(show.at());
  }
}
