package dev.anabranch.database.runtime;

import dev.anabranch.database.monitor.StatementLog;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.flush.Flusher;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.resource.ClassPreloader.Order;
import dev.anabranch.storage.resource.Lease;
import dev.anabranch.storage.resource.RefCounted;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.warehouse.Warehouse;
import dev.anabranch.storage.warehouse.WarehouseKey;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * An open warehouse, with all that its connections share: the store's client, the log's state and
 * the caches. There is one for each {@link WarehouseKey}, from its first connection to its last.
 *
 * <p>Two databases on one location, such as a read-only one beside a writable one, are to each
 * other as two processes are. So nothing that is kept here may be needed for correctness.
 */
public final class Database {
  private static final RefCounted<WarehouseKey, Database> OPEN = new RefCounted<>(Database::close);

  private final Lease<DriverRuntime> runtime;
  private final Warehouse warehouse;
  private final Flusher flusher;
  private final StatementLog statements = new StatementLog();
  private final Map<Class<?>, Object> shared = new ConcurrentHashMap<>();

  /** By {@code cache_size}, which each connection chooses. */
  private final RefCounted<Long, ScanCache> scanCaches = new RefCounted<>(ScanCache::close);

  private Database(Settings settings) {
    this.runtime = DriverRuntime.acquire();
    try {
      runtime
          .get()
          .preloader()
          .start(ObjectStores.isInMemory(settings.location()) ? Order.MEMORY : Order.STORED);
      this.warehouse = Warehouse.open(settings);
    } catch (RuntimeException | Error e) {
      runtime.close();
      throw e;
    }
    this.flusher = new Flusher(warehouse, settings);
  }

  /** Opens the database, or joins it with one request: is its warehouse still the one there? */
  public static Lease<Database> acquire(Settings settings) {
    return OPEN.acquire(
        Warehouse.keyOf(settings),
        () -> new Database(settings),
        open -> open.warehouse.isCurrent());
  }

  public DriverRuntime runtime() {
    return runtime.get();
  }

  public Flusher flusher() {
    return flusher;
  }

  /** The database's one object of a class from a layer above, made when it is first asked for. */
  public <T> T shared(Class<T> type, Supplier<T> create) {
    return type.cast(shared.computeIfAbsent(type, absent -> create.get()));
  }

  public StatementLog statements() {
    return statements;
  }

  /** The warehouse as one connection uses it: its commits carry this user's name. */
  public Warehouse warehouseFor(Settings connection) {
    return warehouse.forUser(connection.text(Property.USER));
  }

  public Lease<ScanCache> acquireScanCache(Settings connection) {
    return scanCaches.acquire(
        connection.bytes(Property.CACHE_SIZE), () -> ScanCache.open(connection));
  }

  /** The last connection has gone. The store and the runtime's threads can still be used here. */
  private void close() {
    try (runtime;
        warehouse) {
      flusher.close();
    }
  }
}
