package dev.anabranch.storage.object;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lets requests wait for a store at the same time. Nothing queues: when all threads are busy, the
 * caller makes the request itself, which also bounds the memory that requests hold.
 */
public final class IoPool implements AutoCloseable {
  /** Makes every request at once, on the caller's thread. */
  public static final IoPool NONE = new IoPool(null);

  private static final Pattern REMOTE = Pattern.compile("(?i)(?!file:|mem:)[a-z][a-z0-9+.-]+://");
  private static final int THREADS = 16;
  private static final int IDLE_SECONDS = 10;

  private final @Nullable ExecutorService threads;

  private IoPool(@Nullable ExecutorService threads) {
    this.threads = threads;
  }

  /** Whether each read there waits for a network. */
  public static boolean isRemote(String location) {
    return REMOTE.matcher(location).lookingAt();
  }

  /** Reads each item from a location, side by side where that pays. */
  public static <T, R> List<R> readAll(String location, List<T> items, Function<T, R> read) {
    try (IoPool overlap = items.size() > 1 && isRemote(location) ? onThreads() : NONE) {
      return overlap.map(items, read);
    }
  }

  /** Threads start when they are needed, and end when idle or closed. */
  public static IoPool onThreads() {
    return new IoPool(
        new ThreadPoolExecutor(
            0,
            THREADS,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            IoPool::newThread,
            (request, busyOrClosed) -> request.run()));
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "anabranch-io");
    thread.setDaemon(true);
    return thread;
  }

  /** Whether requests can be on their way while the caller goes on. */
  boolean isConcurrent() {
    return threads != null;
  }

  CompletableFuture<Void> start(Runnable request) {
    return CompletableFuture.runAsync(request, threads == null ? Runnable::run : threads);
  }

  /** The answers, in the order of the items, or the first item's failure. */
  public <T, R> List<R> map(List<T> items, Function<T, R> request) {
    if (threads == null || items.size() < 2) {
      return items.stream().map(request).toList();
    }
    List<CompletableFuture<R>> answers =
        items.stream()
            .map(item -> CompletableFuture.supplyAsync(() -> request.apply(item), threads))
            .toList();
    return answers.stream().map(IoPool::await).toList();
  }

  /** Fails as the request itself did. */
  static <R> R await(CompletableFuture<R> answer) {
    try {
      return answer.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  @Override
  public void close() {
    if (threads != null) {
      threads.shutdown();
      try {
        // A request that hangs must not hold up the caller; its thread ends when it does.
        threads.awaitTermination(500, TimeUnit.MILLISECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
