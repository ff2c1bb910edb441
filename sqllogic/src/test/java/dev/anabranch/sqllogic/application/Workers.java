package dev.anabranch.sqllogic.application;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;

/** Threads that work side by side. */
final class Workers {
  /** The work of the thread with a given number. */
  interface Task {
    void run(int worker) throws Exception;
  }

  private Workers() {}

  /** Runs the task once on each thread, and returns the seconds that they took together. */
  static double run(int threads, Task task) throws InterruptedException, ExecutionException {
    List<Callable<Boolean>> calls = new ArrayList<>();
    for (int thread = 0; thread < threads; thread++) {
      int worker = thread;
      calls.add(
          () -> {
            task.run(worker);
            return true;
          });
    }
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      long start = System.nanoTime();
      for (Future<Boolean> call : pool.invokeAll(calls)) {
        call.get();
      }
      return (System.nanoTime() - start) / 1e9;
    } finally {
      pool.shutdownNow();
    }
  }

  /** Repeats the task on each thread for some seconds, and returns the runs a second. */
  static double rate(int threads, double seconds, Task task)
      throws InterruptedException, ExecutionException {
    LongAdder runs = new LongAdder();
    long end = System.nanoTime() + (long) (seconds * 1e9);
    double took =
        run(
            threads,
            worker -> {
              do {
                task.run(worker);
                runs.increment();
              } while (System.nanoTime() < end);
            });
    return runs.sum() / took;
  }
}
