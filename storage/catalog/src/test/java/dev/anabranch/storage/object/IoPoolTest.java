package dev.anabranch.storage.object;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.resource.ThreadPool;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class IoPoolTest {
  @AutoClose private final ThreadPool oneThread = new ThreadPool("io", 1);
  private final CompletableFuture<Boolean> gate = new CompletableFuture<>();

  private static List<Integer> upTo(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  @Test
  void requestsThatMakeRequestsDoNotDeadlock() {
    try (IoPool pool = IoPool.open()) {
      List<Integer> items = upTo(IoPool.THREADS);
      assertThat(pool.map(items, a -> pool.map(items, b -> pool.map(upTo(2), c -> a + b + c))))
          .hasSize(IoPool.THREADS)
          .last()
          .isEqualTo(
              items.stream().map(b -> List.of(b + items.size() - 1, b + items.size())).toList());
    }
  }

  @Test
  void aShortQueueDoesNotWaitForAllOfALongOne() throws Exception {
    List<String> order = new CopyOnWriteArrayList<>();
    oneThread.execute(gate::join);
    IoQueue busy = new IoQueue(oneThread);
    List<IoRequest<Boolean>> many =
        upTo(200).stream().map(i -> busy.submit(() -> order.add("long"))).toList();
    IoRequest<Boolean> one = new IoQueue(oneThread).submit(() -> order.add("short"));
    gate.complete(true);
    one.get();
    many.get(199).get();
    assertThat(order.indexOf("short")).isBetween(0, 16);
  }

  @Test
  void theWaiterMakesARequestThatAFullPoolDoesNot() {
    oneThread.execute(gate::join);
    try (IoQueue queue = new IoQueue(oneThread)) {
      assertThat(queue.await(queue.submit(Thread::currentThread), new Cancellation()))
          .contains(Thread.currentThread());
    } finally {
      gate.complete(true);
    }
  }
}
