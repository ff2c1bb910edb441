package dev.anabranch.storage.cdc;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.feed.BinlogPosition;
import io.debezium.connector.mysql.MySqlConnectorTask;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/**
 * One run of Debezium's task, which the caller polls. Debezium's engine would add only threads and
 * a store of offsets, and bring Kafka Connect's server with it.
 */
final class Connector implements AutoCloseable {
  private final ClassLoader callersLoader = Thread.currentThread().getContextClassLoader();
  private final Map<String, Object> offset;
  private @Nullable MySqlConnectorTask task;
  private boolean started;

  Connector(BinlogPosition start) {
    this.offset = Map.of("file", start.file(), "pos", start.offset());
    // Debezium finds its parts through the thread's class loader.
    Thread.currentThread().setContextClassLoader(Connector.class.getClassLoader());
  }

  void start(Map<String, String> settings) {
    task = new MySqlConnectorTask();
    task.initialize(new Context(settings, offset));
    task.start(settings);
    started = true;
  }

  List<SourceRecord> poll() {
    try {
      return Objects.requireNonNull(task).poll();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlState.CANCELLED.error("The statement was interrupted.");
    }
  }

  @Override
  public void close() {
    // Clear the interrupt for now, so that we still wait for the reader's thread to end.
    boolean interrupted = Thread.interrupted();
    try {
      if (task != null) {
        stop(task);
      }
    } catch (InterruptedException e) {
      interrupted = true;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
      Thread.currentThread().setContextClassLoader(callersLoader);
    }
  }

  /** Drains the queue while stopping, since the binlog reader cannot end while blocked on it. */
  private void stop(MySqlConnectorTask running) throws InterruptedException {
    Thread stopper = new Thread(running::stop, "anabranch-binlog-stop");
    stopper.setUncaughtExceptionHandler((thread, failure) -> {});
    stopper.start();
    try {
      while (started && stopper.isAlive()) {
        running.doPoll();
      }
    } catch (RuntimeException e) {
      // The reader failed beyond the range that we wanted, and so has already ended.
    }
    stopper.join();
  }

  private record Context(Map<String, String> configs, Map<String, Object> start)
      implements SourceTaskContext, OffsetStorageReader {
    @Override
    public OffsetStorageReader offsetStorageReader() {
      return this;
    }

    @Override
    public @Nullable PluginMetrics pluginMetrics() {
      return null;
    }

    @Override
    public <T> Map<String, Object> offset(Map<String, T> partition) {
      return start;
    }

    @Override
    public <T> Map<Map<String, T>, Map<String, Object>> offsets(
        Collection<Map<String, T>> partitions) {
      Map<Map<String, T>, Map<String, Object>> offsets = new HashMap<>();
      partitions.forEach(partition -> offsets.put(partition, start));
      return offsets;
    }
  }
}
