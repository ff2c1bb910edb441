package dev.anabranch.jdbc.spring;

import dev.anabranch.jdbc.fixture.Copy;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import javax.sql.DataSource;

/**
 * A context's fixture, the running test class's copy of that, and the running test's copy of the
 * class's. All threads get the innermost, so that a web server's or an executor's see what the test
 * sees.
 */
final class CopyStack implements AutoCloseable {
  private record Layer(Object owner, Thread thread, Copy copy) {}

  private final Copy fixture;
  private final Deque<Layer> layers = new ArrayDeque<>();
  private boolean begun;

  CopyStack(String warehouse) {
    this.fixture = Copy.of(warehouse);
  }

  String fixtureUrl() {
    return fixture.url();
  }

  synchronized DataSource current() throws SQLException {
    return (layers.isEmpty() ? fixture : layers.getLast().copy()).keptOpen();
  }

  synchronized void begin(Object owner) throws SQLException {
    Layer outer = layers.peekLast();
    if (!begun) {
      begun = true;
      fixture.flushIfLong();
    }
    if (outer != null && !outer.thread().equals(Thread.currentThread())) {
      throw new IllegalStateException(
          "Tests with @AutoConfigureAnabranch that share a Spring context cannot run in parallel."
              + " Give their classes one @ResourceLock, and @Execution(SAME_THREAD).");
    }
    layers.addLast(
        new Layer(owner, Thread.currentThread(), (outer == null ? fixture : outer.copy()).copy()));
  }

  /** Does nothing if the owner began none, as when the context was made anew during its class. */
  synchronized void end(Object owner) {
    if (!layers.isEmpty() && layers.getLast().owner().equals(owner)) {
      layers.removeLast().copy().close();
    }
  }

  @Override
  public synchronized void close() {
    while (!layers.isEmpty()) {
      layers.removeLast().copy().close();
    }
    fixture.close();
  }
}
