package dev.anabranch.storage.object;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Starts some threads at one moment, and collects what each returns. */
public final class Race {
  private Race() {}

  public static <T> List<T> run(int racers, IntFunction<T> work) {
    ExecutorService threads = Executors.newFixedThreadPool(racers);
    Phaser start = new Phaser(racers);
    try {
      List<CompletableFuture<T>> results = new ArrayList<>();
      for (int i = 0; i < racers; i++) {
        int racer = i;
        Supplier<T> task =
            () -> {
              start.arriveAndAwaitAdvance();
              return work.apply(racer);
            };
        results.add(CompletableFuture.supplyAsync(task, threads));
      }
      return results.stream().map(CompletableFuture::join).toList();
    } finally {
      threads.shutdown();
    }
  }
}
