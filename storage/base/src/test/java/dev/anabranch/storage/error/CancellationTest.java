package dev.anabranch.storage.error;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CancellationTest {
  private static final Duration DAY = Duration.ofDays(1);

  private final Cancellation cancellation = new Cancellation();

  /** Work on a thread of its own, which tells whether it ended with its interrupt flag set. */
  private record Waiting(Thread thread, FutureTask<String> outcome) {
    static Waiting on(Runnable work) {
      FutureTask<String> outcome =
          new FutureTask<>(
              () -> {
                String state = "done";
                try {
                  work.run();
                } catch (AnabranchException e) {
                  state = e.state().code();
                }
                return state + (Thread.interrupted() ? ", interrupted" : "");
              });
      Thread thread = new Thread(outcome);
      thread.start();
      while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
        Thread.onSpinWait();
      }
      return new Waiting(thread, outcome);
    }
  }

  @Test
  void aListenerRunsOnceUnlessItWasTakenOff() {
    List<String> told = new ArrayList<>();
    cancellation.onCancel(() -> told.add("early"));
    cancellation.onCancel(() -> told.add("taken off")).close();

    cancellation.cancel();
    cancellation.cancel();
    cancellation.onCancel(() -> told.add("late"));

    assertThat(told).containsExactly("early", "late");
  }

  @Test
  void aTimeOutTellsListenersAndEndsWaits() throws InterruptedException {
    Cancellation brief = new Cancellation(Duration.ofMillis(20));
    CountDownLatch told = new CountDownLatch(1);
    try (Cancellation.Registration ignored = brief.onCancel(told::countDown)) {
      told.await();
    }
    assertThat(brief.timedOut()).isTrue();

    assertThatThrownBy(() -> new Cancellation(Duration.ofMillis(20)).sleep(DAY))
        .hasMessageContaining("time-out");
  }

  @Test
  void cancelWakesAWaitAndLeavesItsFutureAlone() throws Exception {
    CompletableFuture<String> shared = new CompletableFuture<>();
    Waiting waiting = Waiting.on(() -> cancellation.await(shared));

    cancellation.cancel();

    assertThat(waiting.outcome().get()).isEqualTo("57014");
    assertThat(shared).isNotDone();
  }

  @Test
  void anInterruptEndsAWaitAndKeepsItsFlag() throws Exception {
    Waiting waiting = Waiting.on(() -> cancellation.sleep(DAY));

    waiting.thread().interrupt();

    assertThat(waiting.outcome().get()).isEqualTo("57014, interrupted");
  }

  @Test
  void nothingStopsWorkThatMustRunToItsEnd() throws Exception {
    CompletableFuture<String> answer = new CompletableFuture<>();
    Waiting waiting = Waiting.on(() -> Cancellation.NEVER.await(answer));

    Cancellation.NEVER.cancel();
    waiting.thread().interrupt();
    answer.complete("");

    assertThat(waiting.outcome().get()).isEqualTo("done, interrupted");
  }

  @Test
  void aLockGoesToItsWaitersInOrderAndPastOneThatGaveUp() throws Exception {
    CancellableLock lock = new CancellableLock();
    List<Integer> order = new ArrayList<>();
    lock.lock(Cancellation.NEVER);
    lock.lock(Cancellation.NEVER);
    List<Waiting> waiters = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      int place = i;
      waiters.add(
          Waiting.on(
              () -> {
                lock.lock(place == 1 ? cancellation : Cancellation.NEVER);
                order.add(place);
                lock.unlock();
              }));
    }

    cancellation.cancel();
    assertThat(waiters.get(1).outcome().get()).isEqualTo("57014");
    lock.unlock();
    assertThat(order).isEmpty();
    lock.unlock();

    assertThat(waiters.get(2).outcome().get()).isEqualTo("done");
    assertThat(order).containsExactly(0, 2);
  }
}
