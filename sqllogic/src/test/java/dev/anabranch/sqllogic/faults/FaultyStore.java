package dev.anabranch.sqllogic.faults;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StoreErrors;
import java.io.IOException;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Lets one chosen call of a store go wrong. */
final class FaultyStore extends InterceptedStore {
  private record Plan(Fault fault, int call, Thread statement) {}

  private final AtomicInteger calls = new AtomicInteger();
  private final Queue<Runnable> inFlight = new ConcurrentLinkedQueue<>();
  private volatile Plan plan;
  private volatile String hit;

  FaultyStore(ObjectStore target) {
    super(target);
  }

  /** Calls are counted from 0, from now on. */
  void arm(Fault fault, int call, Thread statement) {
    calls.set(0);
    plan = new Plan(fault, call, statement);
  }

  /** Lets late calls land, and returns the call that went wrong, if it came to that. */
  Optional<String> recover() {
    plan = null;
    Thread.interrupted();
    inFlight.forEach(Runnable::run);
    return Optional.ofNullable(hit);
  }

  @Override
  protected <T> T call(Kind kind, String key, Supplier<T> effect) {
    Plan current = plan;
    int past = current == null ? -1 : calls.getAndIncrement() - current.call();
    if (past < 0) {
      return effect.get();
    }
    if (past == 0) {
      hit = kind + " " + key;
    }
    Fault fault = current.fault();
    if (fault == Fault.FULL_DISK && (kind == Kind.WRITE || kind == Kind.PUBLISH)) {
      throw StoreErrors.of("write", locationOf(key), new IOException("No space left on device"));
    }
    if (past > 0 && fault.isOutage()) {
      throw failure(kind, key);
    }
    if (past > 0 || fault == Fault.FULL_DISK) {
      return effect.get();
    }
    switch (fault) {
      case INTERRUPT -> {
        current.statement().interrupt();
        return effect.get();
      }
      case FAILS_AFTER, OUTAGE_AFTER -> {
        if (effect.get() instanceof Stream<?> listing) {
          listing.close();
        }
      }
      case LANDS_LATE, OUTAGE_LANDS_LATE -> {
        if (kind != Kind.READ) {
          inFlight.add(() -> requireNonNull(effect.get()));
        }
      }
      default -> {}
    }
    throw failure(kind, key);
  }
}
