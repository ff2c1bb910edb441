package dev.anabranch.storage.resource;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.IntConsumer;

/** The threads that a short piece of work may borrow, counting its own. */
public record Parallelism(ThreadPool pool, int threads) {
  public static final Parallelism NONE = new Parallelism(ThreadPool.NONE, 1);

  /**
   * Runs lane 0 here, and further lanes on as many threads as are idle. So the lanes must take
   * their work from one queue. It returns, or fails, only when all have ended.
   */
  public void run(int mostLanes, IntConsumer lane) {
    List<CompletableFuture<Void>> started = new ArrayList<>();
    List<Runnable> handed = new ArrayList<>();
    for (int index = 0; index < Math.min(mostLanes, threads); index++) {
      int number = index;
      CompletableFuture<Void> done =
          CompletableFuture.runAsync(() -> lane.accept(number), handed::add);
      if (index > 0 && !pool.tryExecute(handed.get(index))) {
        break;
      }
      started.add(done);
    }
    handed.get(0).run();
    try {
      CompletableFuture.allOf(started.toArray(CompletableFuture<?>[]::new)).join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
