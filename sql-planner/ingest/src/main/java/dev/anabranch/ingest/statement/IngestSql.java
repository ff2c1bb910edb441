package dev.anabranch.ingest.statement;

import dev.anabranch.compiler.parse.Loading;
import dev.anabranch.database.context.StatementContext;
import dev.anabranch.database.session.Ingest;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.ingest.read.FileFunction;
import dev.anabranch.ingest.sync.Sync;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.source.RowSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks the class that runs each statement and table function about outside data. */
public final class IngestSql implements Ingest {
  @Override
  public RowSource read(
      String function, List<@Nullable Object> arguments, StatementContext context) {
    return FileFunction.open(function, arguments, context);
  }

  @Override
  public Statement statement(Loading syntax) {
    if (syntax instanceof Loading.CopyFiles copy) {
      return new CopyFiles(copy);
    } else if (syntax instanceof Loading.CopyTopic copy) {
      return new CopyTopic(copy);
    } else if (syntax instanceof Loading.Sync sync) {
      return new Sync(sync);
    } else if (syntax instanceof Loading.Export export) {
      return new CopyToFile(export);
    } else if (syntax instanceof Loading.CreatePipe create) {
      return new Pipes.Create(create);
    } else if (syntax instanceof Loading.RefreshPipe refresh) {
      return new Pipes.Refresh(refresh.name());
    } else if (syntax instanceof Loading.DropPipe drop) {
      return new Pipes.Drop(drop);
    } else if (syntax instanceof Loading.ShowPipes show) {
      return new Pipes.Show(show.at());
    }
    throw SqlState.unexpected(syntax);
  }
}
