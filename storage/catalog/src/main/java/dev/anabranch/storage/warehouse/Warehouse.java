package dev.anabranch.storage.warehouse;

import dev.anabranch.storage.commit.CommitStore;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.NumberedLog;
import dev.anabranch.storage.log.SharedIds;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.object.OutsideStores;
import dev.anabranch.storage.object.ReadOnlyStore;
import dev.anabranch.storage.object.StoreErrors;
import dev.anabranch.storage.sandbox.Sandbox;
import dev.anabranch.storage.version.LogVersionStore;
import dev.anabranch.storage.version.VersionStore;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An open warehouse: its versions and its tables. Any number of threads may use it. */
public final class Warehouse implements AutoCloseable {
  private final ObjectStore store;
  private final Settings settings;
  private final VersionStore versions;
  private final Tables tables;
  private final IoPool overlap;
  private final OutsideStores outside;
  private final @Nullable VersionServer server;

  /** Opens the warehouse in a store, which it then owns, and creates it if the store is empty. */
  public Warehouse(ObjectStore store, Settings settings) {
    this(store, settings, null);
  }

  private Warehouse(ObjectStore store, Settings settings, @Nullable VersionServer server) {
    this(
        store,
        settings,
        server,
        connecting(
            () ->
                Marker.open(
                    guard(store, settings), settings.flag(Property.READ_ONLY), server != null)),
        store.root().startsWith("mem:") ? IoPool.NONE : IoPool.onThreads(),
        new OutsideStores(settings));
  }

  private Warehouse(
      ObjectStore store,
      Settings settings,
      @Nullable VersionServer server,
      Marker marker,
      IoPool overlap,
      OutsideStores outside) {
    String author = settings.text(Property.USER);
    ObjectStore guarded = guard(store, settings);
    NumberedLog log = new NumberedLog(guarded, marker.id(), author);
    if (settings.flag(Property.READ_ONLY) && log.lastKnown().number() < 0) {
      throw Marker.absent(store);
    }
    this.overlap = overlap;
    this.outside = outside;
    this.server = server;
    this.store = store;
    this.settings = settings;
    this.tables = new Tables(guarded, outside, marker.id(), new SharedIds(log), overlap);
    CommitStore commits = new CommitStore(guarded, overlap);
    LogVersionStore refs = new LogVersionStore(log, commits, author);
    if (server == null) {
      refs.initialize();
      this.versions = refs;
    } else {
      startWithoutRefs(log);
      this.versions =
          server.versions(new VersionServer.Files(marker.id(), commits, tables, refs.horizon()));
    }
  }

  private static ObjectStore guard(ObjectStore store, Settings settings) {
    return settings.flag(Property.READ_ONLY) ? new ReadOnlyStore(store) : store;
  }

  /** Only here is a location that is bad, or out of reach, a fault of the connection. */
  private static <T> T connecting(Supplier<T> step) {
    try {
      return step.get();
    } catch (AnabranchException e) {
      String reason = String.valueOf(e.getMessage());
      throw switch (e.state()) {
        case INVALID_ARGUMENT -> SqlState.CANNOT_CONNECT.error(e, "%s", reason);
        case IO_ERROR, OUTCOME_UNKNOWN ->
            SqlState.CANNOT_CONNECT.error(
                e,
                "Cannot open the warehouse. %s Check the location, that it can be reached, and that"
                    + " this user may use it.",
                reason);
        default -> e;
      };
    }
  }

  /** The log still hands out ids, and its numbers go into the names of files. */
  private static void startWithoutRefs(NumberedLog log) {
    if (log.lastKnown().number() < 0) {
      LogRecord.Update first = new LogRecord.Update("create", "refs", null, Marker.NESSIE);
      log.append(new Cancellation(), state -> Optional.of(first).filter(any -> state.number() < 0));
    }
  }

  /** Opens the warehouse at the settings' location, and creates it on first use. */
  public static Warehouse open(Settings settings) {
    VersionServer server = VersionServer.connect(settings).orElse(null);
    try {
      return open(settings, server);
    } catch (RuntimeException e) {
      if (server != null) {
        server.close();
      }
      throw e;
    }
  }

  private static Warehouse open(Settings settings, @Nullable VersionServer server) {
    ObjectStore store =
        connecting(
            () ->
                settings.text(Property.SANDBOX).isEmpty()
                    ? ObjectStores.open(settings.location(), settings)
                    : Sandbox.open(settings));
    try {
      return new Warehouse(store, settings, server);
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  public String location() {
    return store.root();
  }

  public VersionStore versions() {
    return versions;
  }

  public IoPool overlap() {
    return overlap;
  }

  /** The stores of files that are not the warehouse's. */
  public OutsideStores outside() {
    return outside;
  }

  public Tables tables() {
    return tables;
  }

  /** This warehouse with nothing cached. It shares the store, so it is not to be closed. */
  public Warehouse uncached() {
    try {
      return new Warehouse(store, settings, server, Marker.read(store), overlap, outside);
    } catch (AnabranchException e) {
      // The connection found a log, so one that is not there now was lost.
      throw e.state() == SqlState.CANNOT_CONNECT ? StoreErrors.missing(store.locationOf("log")) : e;
    }
  }

  /** Frees a sandbox or a shared in-memory warehouse: the next connection begins afresh. */
  public void shutdown() {
    if (store instanceof MemoryStore memory) {
      memory.unshare();
    } else if (store instanceof Sandbox sandbox) {
      sandbox.unshare();
    }
  }

  @Override
  public void close() {
    if (server != null) {
      server.close();
    }
    overlap.close();
    outside.close();
    store.close();
  }
}
