package dev.anabranch.storage.object;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One writer's view of a store, in which small objects are written in parallel, so a statement
 * waits for one round of syncs or requests and not one for each file. Unlike in other stores, an
 * object is durable only once {@link #await} returns. Reading an object waits for its own write.
 */
public final class WriteGroup extends ForwardingStore {
  private static final int SMALL_BYTES = 256 << 10;

  private final ObjectStore target;
  private final IoPool ioPool;

  /** A write that failed stays here, so that nothing can be built on it. */
  private final Map<String, CompletableFuture<Void>> unsettled = new ConcurrentHashMap<>();

  public WriteGroup(ObjectStore target, IoPool ioPool) {
    super(target);
    this.target = target;
    this.ioPool = ioPool;
  }

  /** Waits until all writes are durable. If one failed, throws after the others have ended. */
  public void await() {
    List<CompletableFuture<Void>> writes = List.copyOf(unsettled.values());
    IoPool.await(CompletableFuture.allOf(writes.toArray(CompletableFuture<?>[]::new)));
  }

  @Override
  protected ObjectStore storeOf(String key) {
    CompletableFuture<Void> write = unsettled.get(key);
    if (write != null) {
      IoPool.await(write);
    }
    return target;
  }

  @Override
  public void put(String key, byte[] content) {
    ObjectStore store = storeOf(key);
    if (ioPool.isConcurrent()) {
      start(key, () -> store.put(key, content));
    } else {
      store.put(key, content);
    }
  }

  @Override
  public OutputStream create(String key) {
    return ioPool.isConcurrent() ? new HeldWhileSmall(key) : target.create(key);
  }

  @Override
  public void delete(String key) {
    CompletableFuture<Void> write = unsettled.remove(key);
    if (write != null) {
      write.exceptionally(noLongerMatters -> null).join();
    }
    target.delete(key);
  }

  private void start(String key, Runnable request) {
    CompletableFuture<Void> write = ioPool.start(request);
    unsettled.put(key, write);
    CompletableFuture<Void> unused = write.thenRun(() -> unsettled.remove(key, write));
  }

  /** A large object is streamed to the store as it comes. */
  private final class HeldWhileSmall extends OutputStream {
    private final String key;
    private @Nullable ByteArrayOutputStream held = new ByteArrayOutputStream();
    private @Nullable OutputStream streamed;

    HeldWhileSmall(String key) {
      this.key = key;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      if (held != null && length > SMALL_BYTES - held.size()) {
        ByteArrayOutputStream start = held;
        held = null;
        streamed = target.create(key);
        start.writeTo(streamed);
      }
      OutputStream out = held == null ? streamed : held;
      if (out == null) {
        throw new IOException("the write has ended");
      }
      out.write(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
      ByteArrayOutputStream content = held;
      held = null;
      if (content != null) {
        start(key, () -> send(content));
      } else if (streamed != null) {
        streamed.close();
      }
    }

    private void send(ByteArrayOutputStream content) {
      try (OutputStream out = target.create(key)) {
        content.writeTo(out);
      } catch (IOException e) {
        throw StoreErrors.of("write", locationOf(key), e);
      }
    }
  }
}
