package dev.anabranch.storage.attached;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.OutsideStores;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A connection's link to one server, which it first contacts when a statement names it. Each
 * request runs on a thread of its own: the clients retry, obey {@code Retry-After} and wait for
 * locks, and only leaving them behind bounds all of that.
 */
public final class AttachedCatalog implements AutoCloseable {
  private static final long CANCEL_CHECK_MILLIS = 50;

  private final Attachment attachment;
  private final CatalogServer.Provider provider;
  private final OutsideStores stores;
  private final AtomicReference<@Nullable CatalogServer> connected = new AtomicReference<>();
  private volatile boolean closed;

  private AttachedCatalog(Attachment attachment, OutsideStores stores) {
    this.attachment = attachment;
    this.provider = provider(attachment.name());
    this.stores = stores;
  }

  /** Those that the settings ask for. */
  public static List<AttachedCatalog> in(Settings settings, OutsideStores stores) {
    return Attachment.in(settings).stream().map(one -> new AttachedCatalog(one, stores)).toList();
  }

  private static CatalogServer.Provider provider(String name) {
    if (name.equals("rest")) {
      return new RestCatalogClient.Connector();
    }
    for (CatalogServer.Provider provider :
        ServiceLoader.load(CatalogServer.Provider.class, AttachedCatalog.class.getClassLoader())) {
      if (provider.name().equals(name)) {
        return provider;
      }
    }
    throw SqlState.CANNOT_CONNECT.error(
        "%s.uri needs anabranch-all.jar, or anabranch-storage-%s on the class path.", name, name);
  }

  public String name() {
    return attachment.name();
  }

  /** A view of it for one transaction. */
  public AttachedTransaction begin() {
    return new AttachedTransaction(this);
  }

  Attachment attachment() {
    return attachment;
  }

  OutsideStores stores() {
    return stores;
  }

  /** Sends a request that changes nothing. {@code action} completes "Cannot ...". */
  <T> T ask(String action, Cancellation cancellation, Function<CatalogServer, T> request) {
    return send(new ServerErrors(attachment, action, false), cancellation, request);
  }

  /** Sends a change. It is not cancelled, since that would leave its outcome unknown. */
  void change(String action, Consumer<CatalogServer> request) {
    send(
        new ServerErrors(attachment, action, true),
        Cancellation.NEVER,
        server -> {
          request.accept(server);
          return true;
        });
  }

  private <T> T send(
      ServerErrors errors, Cancellation cancellation, Function<CatalogServer, T> request) {
    FutureTask<T> task = new FutureTask<>(() -> request.apply(server()));
    Thread thread = new Thread(task, "anabranch-" + name());
    thread.setDaemon(true);
    thread.setContextClassLoader(AttachedCatalog.class.getClassLoader());
    long start = System.nanoTime();
    thread.start();
    try {
      while (thread.isAlive()) {
        cancellation.check();
        if (System.nanoTime() - start > attachment.timeout().toNanos()) {
          throw errors.timedOut();
        }
        thread.join(CANCEL_CHECK_MILLIS);
      }
      return task.get();
    } catch (ExecutionException e) {
      throw errors.of(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw errors.interrupted();
    } finally {
      task.cancel(true);
    }
  }

  /** A request that was given up on may still be connecting, so no lock is held meanwhile. */
  private CatalogServer server() {
    CatalogServer known = connected.get();
    if (known != null) {
      return known;
    }
    CatalogServer fresh = provider.connect(attachment, stores);
    known = connected.compareAndExchange(null, fresh);
    if (known != null || closed) {
      fresh.close();
    }
    return known == null ? fresh : known;
  }

  @Override
  public void close() {
    closed = true;
    CatalogServer server = connected.get();
    if (server != null) {
      server.close();
    }
  }
}
