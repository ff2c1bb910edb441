package dev.anabranch.sqllogic.simulation;

import static java.util.Objects.requireNonNull;

import dev.anabranch.sqllogic.faults.InterceptedStore;
import dev.anabranch.sqllogic.faults.Mounts;
import dev.anabranch.storage.object.ObjectStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * One life of a process, as the store sees it. Its connections share a database, and its calls wait
 * for the scheduler and may go wrong. After a crash none reaches the store.
 */
final class SimulatedProcess extends InterceptedStore {
  private static final int LONGEST_DELAY = 200;

  /**
   * The shared store, the chance of a fault in a call that publishes, and the commits that start a
   * flush.
   */
  record Environment(ObjectStore store, Scheduler scheduler, double faultRate, int tailBound) {}

  private enum Outcome {
    DONE,
    REQUEST_LOST,
    REPLY_LOST,
    LANDS_LATE
  }

  private final Environment environment;
  private final String location;

  /** The driver's own threads draw apart, so that their timing changes no client's luck. */
  private final SplittableRandom clientLuck;

  private final SplittableRandom backgroundLuck;
  private final AtomicInteger faults = new AtomicInteger();
  private int outageCalls;
  private volatile boolean crashed;

  SimulatedProcess(Environment environment, SplittableRandom random) {
    super(environment.store());
    this.environment = environment;
    this.clientLuck = random.split();
    this.backgroundLuck = random.split();
    this.location = Mounts.mount(this);
  }

  Connection connect(String author) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:anabranch:%s?threads=1&user=%s&debug.tail_commits=%d"
            .formatted(location, author, environment.tailBound()));
  }

  /** The calls that have gone wrong so far. */
  int faults() {
    return faults.get();
  }

  void crash() {
    crashed = true;
  }

  boolean hasCrashed() {
    return crashed;
  }

  void unmount() {
    Mounts.unmount(location);
  }

  @Override
  protected <T> T call(Kind kind, String key, Supplier<T> effect) {
    Scheduler scheduler = environment.scheduler();
    boolean client = scheduler.isClient();
    SplittableRandom luck = split(client ? clientLuck : backgroundLuck);
    // Other threads mostly write files that nobody can see yet, for a client that waits.
    boolean scheduled = !crashed && (client || kind == Kind.PUBLISH || kind == Kind.DELETE);
    if (scheduled) {
      scheduler.await(delay(kind, luck));
    }
    Outcome outcome = outcome(kind, luck);
    if (outcome == Outcome.DONE) {
      T answer = effect.get();
      if (scheduled && kind == Kind.PUBLISH) {
        scheduler.await(delay(kind, luck));
      }
      return answer;
    }
    if (kind != Kind.READ && outcome == Outcome.REPLY_LOST) {
      requireNonNull(effect.get());
    } else if (kind != Kind.READ && outcome == Outcome.LANDS_LATE) {
      scheduler.later(luck.nextInt(LONGEST_DELAY), () -> requireNonNull(effect.get()));
    }
    faults.incrementAndGet();
    throw failure(kind, key);
  }

  private synchronized SplittableRandom split(SplittableRandom luck) {
    return luck.split();
  }

  private static int delay(Kind kind, SplittableRandom luck) {
    return luck.nextInt(kind == Kind.PUBLISH ? 10 : 100) == 0 ? luck.nextInt(LONGEST_DELAY) : 0;
  }

  /** A fault may begin an outage, or be the process's last call. */
  private synchronized Outcome outcome(Kind kind, SplittableRandom luck) {
    if (crashed || outageCalls-- > 0) {
      return Outcome.REQUEST_LOST;
    }
    double rate =
        environment.faultRate() / (kind == Kind.PUBLISH ? 1 : kind == Kind.READ ? 40 : 10);
    if (luck.nextDouble() >= rate) {
      return Outcome.DONE;
    }
    int aftermath = luck.nextInt(5);
    crashed = aftermath == 0;
    outageCalls = aftermath == 1 ? luck.nextInt(12) : 0;
    return Outcome.values()[1 + luck.nextInt(3)];
  }
}
