package dev.anabranch.planner.load;

import dev.anabranch.planner.load.sync.Sync;
import dev.anabranch.planner.parse.Loading;
import dev.anabranch.planner.statement.Statement;
import dev.anabranch.storage.error.SqlState;

/** Picks the class that runs each statement about loading. */
public final class LoadStatements {
  private LoadStatements() {}

  public static Statement of(Loading syntax) {
    if (syntax instanceof Loading.CopyFiles copy) {
      return new CopyFiles(copy);
    } else if (syntax instanceof Loading.CopyTopic copy) {
      return new CopyTopic(copy);
    } else if (syntax instanceof Loading.Sync sync) {
      return new Sync(sync);
    } else if (syntax instanceof Loading.Export export) {
      return new Export(export);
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
