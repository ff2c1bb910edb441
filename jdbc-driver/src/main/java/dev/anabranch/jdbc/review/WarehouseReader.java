package dev.anabranch.jdbc.review;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.runtime.Database;
import dev.anabranch.jdbc.tool.ResultRows;
import dev.anabranch.jdbc.tool.ToolSession;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.resource.Lease;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A review's access to the warehouse: history is read directly, and rows through a pool of
 * sessions. Thread-safe.
 */
public final class WarehouseReader implements AutoCloseable {
  public final Settings settings;
  public final VersionStore versions;
  public final History history;
  private final Warehouse warehouse;
  private final Supplier<Cancellation> cancellations;
  private final Lease<Database> database;
  private final Deque<ToolSession> idle = new ConcurrentLinkedDeque<>();

  /** Each query takes one of the {@code cancellations}. */
  public WarehouseReader(Settings settings, Supplier<Cancellation> cancellations) {
    this.settings = settings;
    this.cancellations = cancellations;
    idle.push(ToolSession.open(settings));
    this.database = Database.acquire(settings);
    this.warehouse = database.get().warehouseFor(settings);
    this.versions = warehouse.versions();
    this.history = new History(versions);
  }

  /** Fails if its data has been vacuumed, which would otherwise show as some missing file. */
  public Commit readable(String ref) {
    Commit commit = history.resolve(ref);
    versions.horizon().requireRetained(commit);
    return commit;
  }

  public CatalogState stateAt(String ref) {
    return versions.stateOf(readable(ref));
  }

  /** The columns of a table's primary key, in its order. */
  public List<String> keyOf(TableEntry entry) {
    TableShape shape = shapeOf(entry);
    Map<Integer, String> names = new HashMap<>();
    shape.columnIds().forEach((name, id) -> names.put(id, name));
    return shape.key().stream().map(id -> requireNonNull(names.get(id))).toList();
  }

  TableShape shapeOf(TableEntry entry) {
    return warehouse.tables().load(entry).shape();
  }

  public <T> T query(Function<ResultRows, T> mapper, String sql, Object... parameters) {
    return withSession(
        session -> {
          try (ResultRows rows = session.query(sql, cancellations.get(), parameters)) {
            return mapper.apply(rows);
          }
        });
  }

  <T> T read(Function<MergeContext, T> reader) {
    return withSession(tool -> tool.session().readVersions(reader, cancellations.get()));
  }

  private <T> T withSession(Function<ToolSession, T> work) {
    ToolSession free = idle.poll();
    ToolSession session = free == null ? ToolSession.open(settings) : free;
    try {
      return work.apply(session);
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
