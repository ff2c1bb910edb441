package dev.anabranch.engine.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.resource.ThreadPool;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Several queries on a pool of one thread. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WorkersTest {
  @AutoClose private final ThreadPool pool = new ThreadPool("worker", 1);

  private Workers newQuery() {
    return new Workers(pool, new Cancellation());
  }

  @Test
  void aQueryRunsEvenIfThePoolIsStuck() {
    CompletableFuture<Boolean> gate = new CompletableFuture<>();
    pool.execute(gate::join);
    AtomicInteger done = new AtomicInteger();
    Workers workers = newQuery();
    workers.run(4, 4, outer -> workers.run(4, 4, inner -> done.incrementAndGet()));
    gate.complete(true);
    assertThat(done).hasValue(16);
  }

  @Test
  void aLongQueryLendsItsHelperToALaterOne() throws InterruptedException {
    CountDownLatch bothRunning = new CountDownLatch(2);
    AtomicBoolean laterIsDone = new AtomicBoolean();
    AtomicInteger finished = new AtomicInteger();
    Workers.Pausable endless =
        (index, sliceIsOver) -> {
          bothRunning.countDown();
          while (!laterIsDone.get()) {
            if (sliceIsOver.getAsBoolean()) {
              return false;
            }
            LockSupport.parkNanos(1_000_000);
          }
          finished.incrementAndGet();
          return true;
        };
    Thread longQuery = new Thread(() -> newQuery().runPausable(2, 2, endless));
    longQuery.start();
    bothRunning.await();

    // Neither task ends before the other has begun, so this needs the helper.
    Phaser together = new Phaser(2);
    newQuery().run(2, 2, index -> together.arriveAndAwaitAdvance());
    laterIsDone.set(true);
    longQuery.join();
    assertThat(finished).hasValue(2);
  }
}
