package dev.anabranch.sqllogic.faults;

import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.MemoryStore;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** A store in memory that lets a test step in at its calls, named as in {@code "read log/0/7"}. */
final class WatchedCalls extends ForwardingStore {
  /** A call that is held up. Like a request on a socket, it is deaf to interrupts. */
  record Held(CompletableFuture<Void> reached, CompletableFuture<Void> released) {
    void release() {
      released.complete(null);
    }
  }

  private volatile Consumer<String> watcher = call -> {};
  private volatile boolean remote;

  WatchedCalls() {
    super(new MemoryStore());
  }

  /** For connections that are opened from now on. */
  void seemRemote() {
    remote = true;
  }

  @Override
  public boolean isRemote() {
    return remote;
  }

  void watch(Consumer<String> watcher) {
    this.watcher = watcher;
  }

  /** Runs {@code action} in the first call that starts with this pattern. */
  void once(String call, Runnable action) {
    AtomicBoolean done = new AtomicBoolean();
    watch(
        made -> {
          if (made.matches(call + ".*") && !done.getAndSet(true)) {
            action.run();
          }
        });
  }

  Held hold(String call) {
    Held held = new Held(new CompletableFuture<>(), new CompletableFuture<>());
    once(
        call,
        () -> {
          held.reached().complete(null);
          held.released().join();
        });
    return held;
  }

  @Override
  public Optional<byte[]> find(String key) {
    watcher.accept("read " + key);
    return super.find(key);
  }

  @Override
  public Reader open(Listed version) {
    return open(version.key());
  }

  @Override
  public Reader open(String key) {
    Reader reader = super.open(key);
    return (position, target, offset, length) -> {
      watcher.accept("read " + key);
      reader.readFully(position, target, offset, length);
    };
  }

  @Override
  public void put(String key, byte[] content) {
    watcher.accept("write " + key);
    super.put(key, content);
  }

  @Override
  public boolean createIfAbsent(String key, byte[] content) {
    watcher.accept("publish " + key);
    boolean created = super.createIfAbsent(key, content);
    watcher.accept("published " + key);
    return created;
  }
}
