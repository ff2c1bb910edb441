package dev.anabranch.storage.hive;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.iceberg.ClientPool;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * One connection's sockets to the metastore. Iceberg's own pool is shared by the whole JVM, with
 * its first user's settings, and leaves a thread behind.
 */
final class Clients implements ClientPool<IMetaStoreClient, TException>, AutoCloseable {
  /** An older idle socket is replaced: it may have been closed, and requests are never retried. */
  private static final Duration LONGEST_IDLE = Duration.ofSeconds(5);

  private record Idle(IMetaStoreClient client, long since) {}

  private final Configuration configuration;
  private final AtomicReference<@Nullable Idle> idle = new AtomicReference<>();
  private volatile boolean closed;

  Clients(Configuration configuration) {
    this.configuration = configuration;
  }

  @Override
  public <R> R run(Action<R, IMetaStoreClient, TException> action, boolean retry)
      throws TException {
    return run(action);
  }

  @Override
  public <R> R run(Action<R, IMetaStoreClient, TException> action) throws TException {
    IMetaStoreClient client = borrow();
    boolean answered = false;
    try {
      R result = action.run(client);
      answered = true;
      return result;
    } catch (NoSuchObjectException e) {
      answered = true;
      throw e;
    } finally {
      if (answered && !closed) {
        replaceIdle(new Idle(client, System.nanoTime()));
      } else {
        client.close();
      }
    }
  }

  private IMetaStoreClient borrow() throws TException {
    Idle last = idle.getAndSet(null);
    if (last != null) {
      if (System.nanoTime() - last.since() < LONGEST_IDLE.toNanos()) {
        return last.client();
      }
      last.client().close();
    }
    return new HiveMetaStoreClient(configuration);
  }

  private void replaceIdle(@Nullable Idle next) {
    Idle last = idle.getAndSet(next);
    if (last != null) {
      last.client().close();
    }
  }

  @Override
  public void close() {
    closed = true;
    replaceIdle(null);
  }
}
