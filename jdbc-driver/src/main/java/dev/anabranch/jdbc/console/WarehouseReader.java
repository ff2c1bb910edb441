package dev.anabranch.jdbc.console;

import dev.anabranch.database.runtime.Database;
import dev.anabranch.jdbc.tool.ResultRows;
import dev.anabranch.jdbc.tool.ToolSession;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.resource.Lease;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;

/**
 * The console's access to the warehouse: history is read directly, and rows through a pool of SQL
 * sessions. Thread-safe.
 */
final class WarehouseReader implements AutoCloseable {
  /** The server cannot tell when a browser has gone, so a time-out ends abandoned queries. */
  private static final Duration QUERY_TIMEOUT = Duration.ofMinutes(2);

  final Settings settings;
  final Warehouse warehouse;
  final VersionStore versions;
  final History history;
  private final Lease<Database> database;
  private final Deque<ToolSession> idle = new ConcurrentLinkedDeque<>();

  WarehouseReader(Settings settings) {
    this.settings = settings;
    idle.push(ToolSession.open(settings));
    this.database = Database.acquire(settings);
    this.warehouse = database.get().warehouseFor(settings);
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

  <T> T query(Function<ResultRows, T> mapper, String sql, Object... parameters) {
    ToolSession free = idle.poll();
    ToolSession session = free == null ? ToolSession.open(settings) : free;
    try (ResultRows rows = session.query(sql, new Cancellation(QUERY_TIMEOUT), parameters)) {
      return mapper.apply(rows);
    } finally {
      idle.push(session);
    }
  }

  @Override
  public void close() {
    idle.forEach(ToolSession::close);
    database.close();
  }
}
