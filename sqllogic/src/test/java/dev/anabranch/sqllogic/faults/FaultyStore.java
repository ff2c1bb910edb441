package dev.anabranch.sqllogic.faults;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StoreErrors;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Lets one chosen call of a store go wrong. */
final class FaultyStore extends ForwardingStore {
  private enum Kind {
    READ,
    WRITE,
    PUBLISH,
    DELETE
  }

  private record Plan(Fault fault, int call, Thread statement) {}

  private final AtomicInteger calls = new AtomicInteger();
  private final Queue<Runnable> inFlight = new ConcurrentLinkedQueue<>();
  private volatile Plan plan;
  private volatile String hit;

  FaultyStore(ObjectStore target) {
    super(target);
  }

  /** Calls are counted from 0, from now on. */
  void arm(Fault fault, int call) {
    calls.set(0);
    plan = new Plan(fault, call, Thread.currentThread());
  }

  /** Lets late calls land, and returns the call that went wrong, if it came to that. */
  Optional<String> recover() {
    plan = null;
    Thread.interrupted();
    inFlight.forEach(Runnable::run);
    return Optional.ofNullable(hit);
  }

  private <T> T call(Kind kind, String key, Supplier<T> effect) {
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

  private void run(Kind kind, String key, Runnable effect) {
    call(
        kind,
        key,
        () -> {
          effect.run();
          return true;
        });
  }

  private AnabranchException failure(Kind kind, String key) {
    IOException cause = new IOException("timed out");
    return kind == Kind.PUBLISH
        ? StoreErrors.inDoubt(locationOf(key), cause)
        : StoreErrors.of("reach", locationOf(key), cause);
  }

  @Override
  public Optional<byte[]> find(String key) {
    return call(Kind.READ, key, () -> super.find(key));
  }

  @Override
  public Optional<Listed> describe(String key) {
    return call(Kind.READ, key, () -> super.describe(key));
  }

  @Override
  public Reader open(String key) {
    Reader reader = super.open(key);
    return new Reader() {
      @Override
      public void readFully(long position, byte[] target, int offset, int length) {
        run(Kind.READ, key, () -> reader.readFully(position, target, offset, length));
      }

      @Override
      public void close() {
        reader.close();
      }
    };
  }

  @Override
  public OutputStream create(String key) {
    return new ByteArrayOutputStream() {
      private boolean closed;

      @Override
      public void close() {
        if (!closed) {
          closed = true;
          run(Kind.WRITE, key, () -> stream(key, toByteArray()));
        }
      }
    };
  }

  private void stream(String key, byte[] content) {
    try (OutputStream out = super.create(key)) {
      out.write(content);
    } catch (IOException e) {
      throw StoreErrors.of("write", locationOf(key), e);
    }
  }

  @Override
  public void put(String key, byte[] content) {
    run(Kind.WRITE, key, () -> super.put(key, content));
  }

  @Override
  public boolean createIfAbsent(String key, byte[] content) {
    return call(Kind.PUBLISH, key, () -> super.createIfAbsent(key, content));
  }

  @Override
  public Stream<Listed> list(String prefix) {
    return call(Kind.READ, prefix, () -> super.list(prefix));
  }

  @Override
  public void delete(String key) {
    run(Kind.DELETE, key, () -> super.delete(key));
  }
}
