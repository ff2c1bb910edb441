package dev.anabranch.storage.object;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.resource.DaemonThreads;
import dev.anabranch.storage.resource.Lease;
import dev.anabranch.storage.resource.RefCounted;
import dev.anabranch.storage.resource.ThreadPool;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A reference to the shared pool of threads that make requests to stores in parallel. A class
 * loader has one pool, which ends when its last holder closes.
 */
public final class IoPool implements AutoCloseable {
  /** Runs every request directly, on the caller's thread. */
  public static final IoPool NONE = new IoPool(null);

  public static final int THREADS = 32;

  private static final RefCounted<Class<?>, ThreadPool> SHARED =
      new RefCounted<>(ThreadPool::close);

  private final @Nullable Lease<ThreadPool> threads;
  private final Queue<CompletableFuture<Void>> writes = new ConcurrentLinkedQueue<>();

  private IoPool(@Nullable Lease<ThreadPool> threads) {
    this.threads = threads;
  }

  /** Starts no thread until there is a request for it. */
  public static IoPool open() {
    return new IoPool(SHARED.acquire(IoPool.class, () -> new ThreadPool("anabranch-io", THREADS)));
  }

  /** Reads each item, in parallel if their store is remote. */
  public static <T, R> List<R> readAll(boolean remote, List<T> items, Function<T, R> read) {
    try (IoPool pool = remote && items.size() > 1 ? open() : NONE) {
      return pool.map(items, read);
    }
  }

  /**
   * Makes a remote request that changes nothing. A thread that reads from a socket cannot be woken,
   * so one of the pool's makes it, and is left behind if the current statement is stopped.
   */
  public static <T> T cancellably(Supplier<T> read) {
    Cancellation cancellation = Cancellation.current();
    if (cancellation == Cancellation.NEVER) {
      return read.get();
    }
    cancellation.check();
    IoRequest<T> request = new IoRequest<>(read::get);
    try (IoPool pool = open()) {
      pool.execute(request);
      try {
        return request.await(cancellation);
      } finally {
        // The interrupt keeps the store's client from trying again.
        request.cancel(true);
      }
    }
  }

  /** Whether requests can be on their way while the caller goes on. */
  boolean isConcurrent() {
    return threads != null;
  }

  public IoQueue newQueue() {
    return new IoQueue(requireNonNull(threads).get());
  }

  /** With no thread free, the caller makes the request. That bounds the memory that writes hold. */
  CompletableFuture<Void> start(Runnable request) {
    CompletableFuture<Void> write = CompletableFuture.runAsync(request, this::execute);
    writes.add(write);
    CompletableFuture<Void> unused =
        write.whenComplete((done, failure) -> writes.removeIf(Future::isDone));
    return write;
  }

  /** Starts a write that nobody waits for, except {@link #close}. Its failure goes unnoticed. */
  public void inBackground(Runnable write) {
    CompletableFuture<Void> unused = start(write);
  }

  /** Never queues: with no thread free, the caller makes the request. */
  private void execute(Runnable request) {
    if (threads == null || !threads.get().tryExecute(request)) {
      request.run();
    }
  }

  /** The answers, in the order of the items, or the failure of one of them. */
  public <T, R> List<R> map(List<T> items, Function<T, R> request) {
    if (threads == null || items.size() < 2) {
      return items.stream().map(request).toList();
    }
    IoQueue queue = newQueue();
    List<IoRequest<R>> answers =
        items.stream().map(item -> queue.submit(() -> request.apply(item))).toList();
    try {
      for (IoRequest<R> answer : answers) {
        answer.run();
        if (answer.isDone()) {
          // A store that is down fails the call once, and not once for each item.
          await(answer);
        }
      }
      return answers.stream().map(answer -> answer.await(Cancellation.current())).toList();
    } finally {
      answers.forEach(answer -> answer.cancel(false));
    }
  }

  /** Waits for a request that has begun, through interrupts, and fails as it did. */
  static <R> R await(Future<R> answer) {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return answer.get();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Waits briefly for this holder's writes, so that none lands after its store has closed. */
  @Override
  public void close() {
    try (threads) {
      if (!writes.isEmpty()) {
        CompletableFuture.allOf(writes.toArray(new CompletableFuture<?>[0]))
            .get(DaemonThreads.PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (ExecutionException | TimeoutException ignored) {
      // A write that mattered was awaited by its writer.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
