package dev.anabranch.storage.object;

import dev.anabranch.storage.error.Cancellation;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;

/**
 * A request in an {@link IoQueue}. A full pool may never come to it, so whoever waits for it must
 * be ready to {@link #run} it. That does nothing if another thread has begun it.
 */
public final class IoRequest<T> extends FutureTask<T> {
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  IoRequest(Callable<T> request) {
    super(request);
  }

  /** A request that has its answer already. */
  public static <T> IoRequest<T> answered(T answer) {
    IoRequest<T> request = new IoRequest<>(() -> answer);
    request.run();
    return request;
  }

  /** Completes when the request has an answer, has failed or was dropped. */
  CompletableFuture<Boolean> ended() {
    return ended;
  }

  /** Its answer or its own failure, unless the statement is stopped first. */
  T await(Cancellation cancellation) {
    cancellation.await(ended);
    return IoPool.await(this);
  }

  @Override
  protected void done() {
    ended.complete(true);
  }
}
