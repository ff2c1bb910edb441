package dev.anabranch.jdbc.console;

import dev.anabranch.jdbc.tool.ResultRows;
import dev.anabranch.jdbc.tool.ToolSession;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;

/** The warehouse on show: its history directly, and its rows through SQL. Threads may share it. */
final class Lake implements AutoCloseable {
  /** The server cannot tell that a reader has left, so this ends what nobody waits for. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  final Settings settings;
  final Warehouse warehouse;
  final VersionStore versions;
  final History history;
  private final Deque<ToolSession> idle = new ConcurrentLinkedDeque<>();

  Lake(Settings settings) {
    this.settings = settings;
    idle.push(ToolSession.open(settings));
    this.warehouse = Warehouse.open(settings);
    this.versions = warehouse.versions();
    this.history = new History(versions);
  }

  CatalogState stateAt(String ref) {
    return versions.stateOf(history.resolve(ref));
  }

  String hashOf(String ref) {
    Commit commit = history.resolve(ref);
    return commit.hash().hex();
  }

  <T> T query(Function<ResultRows, T> reader, String sql, Object... parameters) {
    ToolSession free = idle.poll();
    ToolSession session = free == null ? ToolSession.open(settings) : free;
    try (ResultRows rows = session.query(sql, new Cancellation(PATIENCE), parameters)) {
      return reader.apply(rows);
    } finally {
      idle.push(session);
    }
  }

  @Override
  public void close() {
    idle.forEach(ToolSession::close);
    warehouse.close();
  }
}
