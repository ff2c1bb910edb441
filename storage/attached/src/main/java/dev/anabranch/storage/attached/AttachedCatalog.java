package dev.anabranch.storage.attached;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.OutsideStores;
import dev.anabranch.storage.resource.DaemonThreads;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A connection's link to one catalog server, opened when a statement first names it. Each request
 * runs on its own thread, because the clients retry, obey {@code Retry-After} and wait for locks:
 * abandoning the thread is the only way to enforce a time-out on all of that.
 */
final class AttachedCatalog implements AutoCloseable {

  private final Attachment attachment;
  private final CatalogServer.Provider provider;
  private final OutsideStores stores;
  private final AtomicReference<@Nullable CatalogServer> connected = new AtomicReference<>();
  private volatile boolean closed;

  AttachedCatalog(Attachment attachment, OutsideStores stores) {
    this.attachment = attachment;
    this.provider = provider(attachment);
    this.stores = stores;
  }

  private static CatalogServer.Provider provider(Attachment attachment) {
    String type = attachment.type();
    if (type.equals("rest")) {
      return new RestCatalogClient.Connector();
    }
    for (CatalogServer.Provider provider :
        ServiceLoader.load(CatalogServer.Provider.class, AttachedCatalog.class.getClassLoader())) {
      if (provider.type().equals(type)) {
        return provider;
      }
    }
    throw SqlState.CANNOT_CONNECT.error(
        "%s needs anabranch-all.jar, or anabranch-storage-%s on the class path.",
        attachment.property("uri"), type);
  }

  String name() {
    return attachment.name();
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
    cancellation.check();
    CompletableFuture<T> answer = new CompletableFuture<>();
    Thread thread = DaemonThreads.create("anabranch-" + name(), () -> complete(answer, request));
    thread.start();
    try {
      if (!cancellation.awaitDone(answer, attachment.timeout())) {
        throw errors.timedOut();
      }
      return answer.join();
    } catch (CompletionException e) {
      throw errors.of(e);
    } finally {
      if (!answer.isDone()) {
        thread.interrupt();
      }
    }
  }

  private <T> void complete(CompletableFuture<T> answer, Function<CatalogServer, T> request) {
    try {
      answer.complete(request.apply(server()));
    } catch (RuntimeException | Error e) {
      answer.completeExceptionally(new CompletionException(e));
    }
  }

  /** Holds no lock while connecting, since an abandoned request could hold it indefinitely. */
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
