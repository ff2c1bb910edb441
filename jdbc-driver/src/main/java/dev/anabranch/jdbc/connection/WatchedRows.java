package dev.anabranch.jdbc.connection;

import dev.anabranch.storage.resource.LeakCleaner.Cleanable;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** A query's rows, which give back their memory and files even if they are dropped unclosed. */
final class WatchedRows implements BatchStream {
  private final BatchStream rows;
  private final AnabranchConnection connection;
  private final Cleanable cleanable;

  WatchedRows(BatchStream rows, AnabranchConnection connection) {
    this.rows = rows;
    this.connection = connection;
    this.cleanable = connection.session().cleaner().register(this, rows::close);
  }

  @Override
  public @Nullable Batch next() {
    try {
      return rows.next();
    } finally {
      // This call may be the application's last use of both.
      Reference.reachabilityFence(this);
      Reference.reachabilityFence(connection);
    }
  }

  @Override
  public void close() {
    cleanable.clean();
  }
}
