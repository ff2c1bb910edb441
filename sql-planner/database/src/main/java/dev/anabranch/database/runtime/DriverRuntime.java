package dev.anabranch.database.runtime;

import dev.anabranch.engine.pipeline.Engine;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.resource.ClassPreloader;
import dev.anabranch.storage.resource.LeakCleaner;
import dev.anabranch.storage.resource.Lease;
import dev.anabranch.storage.resource.RefCounted;
import dev.anabranch.storage.resource.ThreadPool;

/**
 * The threads and the memory that all databases of a class loader share. It exists while any of
 * them is open, and leaves no thread behind.
 */
public final class DriverRuntime {
  private static final RefCounted<Class<?>, DriverRuntime> INSTANCE =
      new RefCounted<>(DriverRuntime::close);

  private final ThreadPool workers = new ThreadPool("anabranch-worker", 1);
  private final IoPool io = IoPool.open();

  private final LeakCleaner cleaner = new LeakCleaner();
  private final ClassPreloader preloader = new ClassPreloader();

  private DriverRuntime() {}

  static Lease<DriverRuntime> acquire() {
    return INSTANCE.acquire(DriverRuntime.class, DriverRuntime::new);
  }

  /** For one connection's queries. They run on the shared workers. */
  public Engine newEngine() {
    return new Engine(workers);
  }

  /** One connection's share of the memory. */
  public MemoryBudget newBudget(long limit) {
    return MemoryBudget.ofHeap(limit);
  }

  public ThreadPool workers() {
    return workers;
  }

  ClassPreloader preloader() {
    return preloader;
  }

  public IoPool io() {
    return io;
  }

  public LeakCleaner cleaner() {
    return cleaner;
  }

  private void close() {
    preloader.close();
    cleaner.close();
    workers.close();
    io.close();
  }
}
