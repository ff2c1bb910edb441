package dev.anabranch.storage.warehouse;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.CommitStore;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.TableFolders;
import dev.anabranch.storage.fileio.WarehouseFiles;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.ids.CounterBlocks;
import dev.anabranch.storage.ids.IdAllocator;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.NumberedLog;
import dev.anabranch.storage.log.TailSweep;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.object.OutsideStores;
import dev.anabranch.storage.object.ReadOnlyStore;
import dev.anabranch.storage.object.StoreErrors;
import dev.anabranch.storage.sandbox.Sandbox;
import dev.anabranch.storage.version.ArrivalLog;
import dev.anabranch.storage.version.ErasureLog;
import dev.anabranch.storage.version.FlushLog;
import dev.anabranch.storage.version.LogVersionStore;
import dev.anabranch.storage.version.ReceivedSql;
import dev.anabranch.storage.version.RemoteLog;
import dev.anabranch.storage.version.VersionStore;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An open warehouse: its versions and its tables. Any number of threads may use it. */
public final class Warehouse implements AutoCloseable {
  /** What must be closed. Every view of the warehouse has the same. */
  private record Clients(
      ObjectStore store, @Nullable VersionServer server, OutsideStores outside, IoPool ioPool) {
    Clients(ObjectStore store, @Nullable VersionServer server, Settings settings) {
      this(
          store,
          server,
          new OutsideStores(settings),
          store.isInMemory() ? IoPool.NONE : IoPool.open());
    }

    void close() {
      try (store;
          outside;
          server) {
        ioPool.close();
      }
    }
  }

  private final Clients clients;
  private final Settings settings;
  private final NumberedLog log;
  private final CounterBlocks identities;
  private final CommitStore commits;
  private final Tables tables;
  private final @Nullable Function<String, VersionStore> serverVersions;
  private final VersionStore versions;

  private Warehouse(Clients clients, Settings settings, Marker marker) {
    String author = settings.text(Property.USER);
    ObjectStore guarded = guard(clients.store(), settings);
    this.clients = clients;
    this.settings = settings;
    this.log = NumberedLog.open(guarded, marker.id(), author, ioPool());
    if (settings.flag(Property.READ_ONLY) && log.lastKnown().number() < 0) {
      throw Marker.absent(clients.store());
    }
    this.identities =
        clients.store() instanceof Sandbox sandbox
            ? sandbox.identities()
            : CounterBlocks.open(guarded.root(), log::isCurrent);
    this.commits = new CommitStore(guarded, log.objects());
    this.tables =
        new Tables(
            guarded,
            outside(),
            new TableFolders(marker.id(), () -> ArrivalLog.originsIn(log.newestKnown())),
            new IdAllocator(log, identities),
            ioPool(),
            Tables.newTailStore(commits::readTail),
            clients.server() == null);
    LogVersionStore refs = new LogVersionStore(log, commits);
    VersionServer server = clients.server();
    if (server == null) {
      refs.initialize();
      this.serverVersions = null;
      this.versions = refs;
    } else {
      startWithoutRefs(log);
      Consumer<Cancellation> upgrade = log::upgrade;
      if (marker.format() == 1) {
        upgrade = upgrade.andThen(new LocationUpgrade(guarded, log, tables, ioPool())::run);
      }
      this.serverVersions =
          server.versions(
              new VersionServer.Files(marker.id(), commits, tables, refs.horizon(), upgrade));
      this.versions = serverVersions.apply(author);
    }
  }

  private Warehouse(Warehouse shared, String author) {
    this.clients = shared.clients;
    this.settings = shared.settings;
    this.log = shared.log.forAuthor(author);
    this.identities = shared.identities;
    this.commits = shared.commits;
    this.tables = shared.tables.with(new IdAllocator(log, identities));
    this.serverVersions = shared.serverVersions;
    this.versions =
        serverVersions == null ? new LogVersionStore(log, commits) : serverVersions.apply(author);
  }

  private static ObjectStore guard(ObjectStore store, Settings settings) {
    return settings.flag(Property.READ_ONLY) ? new ReadOnlyStore(store) : store;
  }

  /**
   * Reports a bad or unreachable location as a connection error, which is right only at connect.
   */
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

  /**
   * Settings with equal keys may share one open warehouse, for as long as it {@link #isCurrent}.
   */
  public static WarehouseKey keyOf(Settings settings) {
    return connecting(() -> WarehouseKey.of(settings));
  }

  /** Opens the warehouse at the settings' location, and creates it on first use. */
  public static Warehouse open(Settings settings) {
    VersionServer server = VersionServer.connect(settings).orElse(null);
    ObjectStore store;
    try {
      store =
          connecting(
              () ->
                  settings.text(Property.SANDBOX).isEmpty()
                      ? ObjectStores.open(settings.location(), settings)
                      : Sandbox.open(settings));
    } catch (RuntimeException e) {
      if (server != null) {
        server.close();
      }
      throw e;
    }
    return open(new Clients(store, server, settings), settings);
  }

  public static boolean existsIn(ObjectStore store) {
    return Marker.isIn(store);
  }

  /** Opens the warehouse in a store, which it then owns, and creates it if the store is empty. */
  public static Warehouse open(ObjectStore store, Settings settings) {
    return open(new Clients(store, null, settings), settings);
  }

  private static Warehouse open(Clients clients, Settings settings) {
    ObjectStore guarded = guard(clients.store(), settings);
    boolean readOnly = settings.flag(Property.READ_ONLY);
    try {
      Marker marker = connecting(() -> Marker.open(guarded, readOnly, clients.server() != null));
      return new Warehouse(clients, settings, marker);
    } catch (RuntimeException | Error e) {
      if (clients.store() instanceof Sandbox sandbox) {
        sandbox.abandon();
      }
      clients.close();
      throw e;
    }
  }

  /** This warehouse, with another author for what is written. The view is not to be closed. */
  public Warehouse forUser(String author) {
    return new Warehouse(this, author);
  }

  /**
   * Whether its location still leads to it. It may have been shut down, deleted, or replaced by
   * another or by an older copy. This is at most one request.
   */
  public boolean isCurrent() {
    return !clients.store().isUnshared() && connecting(log::isCurrent);
  }

  public String location() {
    return clients.store().root();
  }

  public boolean isInMemory() {
    return clients.store().isInMemory();
  }

  public boolean isRemote() {
    return clients.store().isRemote();
  }

  public DiskReserve reserve() {
    return new DiskReserve(store());
  }

  public FlushLog flushLog() {
    return new FlushLog(log);
  }

  public ErasureLog erasureLog() {
    return new ErasureLog(log, versions);
  }

  public ArrivalLog arrivalLog() {
    return new ArrivalLog(log, store());
  }

  public ReceivedSql receivedSql() {
    return new ReceivedSql(log);
  }

  public RemoteLog remoteLog() {
    return new RemoteLog(log);
  }

  public CommitStore commits() {
    return commits;
  }

  public ObjectStore store() {
    return guard(clients.store(), settings);
  }

  public VersionStore versions() {
    return versions;
  }

  /** A catalog with nothing in it, for objects that no commit will hold. */
  public CatalogState emptyState() {
    return commits.emptyState();
  }

  public IoPool ioPool() {
    return clients.ioPool();
  }

  /** The stores of files that are not the warehouse's. */
  public OutsideStores outside() {
    return clients.outside();
  }

  public Tables tables() {
    return tables;
  }

  /** This warehouse with nothing cached. The view is not to be closed. */
  public Warehouse uncached() {
    ObjectStore store = clients.store();
    try {
      return new Warehouse(clients, settings, Marker.read(store));
    } catch (AnabranchException e) {
      // The connection found a log, so one that is not there now was lost.
      throw e.state() == SqlState.CANNOT_CONNECT ? StoreErrors.missing(store.locationOf("log")) : e;
    }
  }

  /**
   * Fails with the name of a log record that is missing, if any file shows that it existed. This
   * lists the log and all table files.
   */
  public void requireWholeLog() {
    log.requireWhole();
    try (Stream<ObjectStore.Listed> all = tables.files().list()) {
      all.forEach(
          file -> {
            Cancellation.current().check();
            long began = WarehouseFiles.beganOf(file.key()).orElse(-1);
            if (began > log.lastKnown().number()
                && !tables.files().isReceived(file.key())
                && began > arrivalLog().highestCopiedNumber()) {
              log.requireReached(began, file.key());
            }
          });
    }
  }

  /** See {@link NumberedLog#emptyTails}. */
  public TailSweep.Outcome emptyTails(
      long below, Set<Hash> live, boolean dryRun, Cancellation cancellation) {
    return log.emptyTails(below, live, dryRun, cancellation);
  }

  /** See {@link NumberedLog#deleteDrafts}. */
  public void deleteDraftRecords(long upTo) {
    log.deleteDrafts(upTo);
  }

  /** Frees a sandbox or a shared in-memory warehouse: the next connection begins afresh. */
  public void shutdown() {
    clients.store().unshare();
  }

  @Override
  public void close() {
    try {
      // A sandbox keeps its blocks for as long as it lives.
      if (!(clients.store() instanceof Sandbox)) {
        identities.release(log);
        log.close();
      }
    } finally {
      clients.close();
    }
  }
}
