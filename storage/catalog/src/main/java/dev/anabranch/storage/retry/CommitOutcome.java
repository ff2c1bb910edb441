package dev.anabranch.storage.retry;

import dev.anabranch.storage.error.AnabranchException;
import java.util.function.Function;

/**
 * What one attempt of the {@link CommitLoop} came to. An attempt that throws has changed nothing,
 * unless it throws the {@code 40003} of a loop inside it.
 */
public sealed interface CommitOutcome<T> {
  /** The change has landed and is durable, or there was none to make. */
  record Done<T>(T value) implements CommitOutcome<T> {}

  /**
   * The change has not landed and never will, so it is safe to make it again on the new state.
   *
   * @param reason for the operator's log
   */
  record Retry<T>(String reason) implements CommitOutcome<T> {}

  /**
   * The change was sent, and may have landed or may yet land. To repeat it could apply it twice,
   * and to delete its files could break a commit, so neither is done.
   *
   * @param failure the {@code 40003} to report
   */
  record Unknown<T>(AnabranchException failure) implements CommitOutcome<T> {}

  default <R> CommitOutcome<R> map(Function<T, R> change) {
    if (this instanceof Done<T> done) {
      return new Done<>(change.apply(done.value()));
    }
    return this instanceof Retry<T> retry
        ? new Retry<>(retry.reason())
        : new Unknown<>(((Unknown<T>) this).failure());
  }
}
