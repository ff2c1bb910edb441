package dev.anabranch.storage.resource;

import java.util.concurrent.atomic.AtomicBoolean;

/** One holder's reference to a shared resource. Closing it again does nothing. */
public final class Lease<V> implements AutoCloseable {
  private final V resource;
  private final Runnable release;
  private final AtomicBoolean closed = new AtomicBoolean();

  Lease(V resource, Runnable release) {
    this.resource = resource;
    this.release = release;
  }

  public V get() {
    return resource;
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      release.run();
    }
  }
}
