package dev.anabranch.sqllogic.simulation;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets the calls to a store through one at a time, in a seeded order. It chooses once every client
 * thread is waiting, here or in the driver. So a seed gives the same order each time, unless a
 * thread of the driver's own, or one that sleeps, comes in between.
 */
final class Scheduler {
  private static final long POLL_NANOS = 1_000_000;
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** A call that waits, or a write that nobody waits for and that is still on its way. */
  private static final class Turn {
    final Thread thread;
    final int rank;
    final long due;
    final Runnable lateWrite;
    volatile boolean granted;

    Turn(Thread thread, int rank, long due, Runnable lateWrite) {
      this.thread = thread;
      this.rank = rank;
      this.due = due;
      this.lateWrite = lateWrite;
    }
  }

  private final SplittableRandom random;
  private final int meanBurst;
  private final List<Thread> clients = new ArrayList<>();
  private final List<Turn> turns = new ArrayList<>();

  /** The clients that neither wait here nor have ended, and those of them that seem blocked. */
  private final Set<Thread> away = new HashSet<>();

  private final Set<Thread> blocked = new HashSet<>();
  private boolean newlyBlocked;
  private Thread last;
  private long clock;
  private boolean over;

  Scheduler(SplittableRandom random) {
    this.random = random;
    this.meanBurst = 1 << random.nextInt(5);
  }

  /** Runs each client on a thread, and returns once all have ended and all late writes landed. */
  void run(List<? extends Runnable> scripts) {
    synchronized (this) {
      for (Runnable script : scripts) {
        Thread thread = new Thread(() -> runClient(script), "client-" + clients.size());
        thread.setDaemon(true);
        clients.add(thread);
        away.add(thread);
      }
    }
    clients.forEach(Thread::start);
    try {
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (poll()) {
        if (System.nanoTime() > deadline) {
          throw new AssertionError("The clients are stuck:" + stacks());
        }
        LockSupport.parkNanos(newlyBlocked ? POLL_NANOS / 10 : POLL_NANOS);
      }
    } finally {
      finish();
    }
  }

  private void runClient(Runnable script) {
    try {
      await(0);
      script.run();
    } finally {
      synchronized (this) {
        away.remove(Thread.currentThread());
        blocked.remove(Thread.currentThread());
        grantIfQuiet();
      }
    }
  }

  synchronized boolean isClient() {
    return clients.contains(Thread.currentThread());
  }

  /** Waits for a turn. It comes after {@code delay} others, unless nobody else can go on. */
  void await(int delay) {
    Thread thread = Thread.currentThread();
    Turn turn;
    synchronized (this) {
      if (over) {
        return;
      }
      turn = new Turn(thread, clients.indexOf(thread), clock + delay, null);
      turns.add(turn);
      away.remove(thread);
      blocked.remove(thread);
      grantIfQuiet();
    }
    boolean interrupted = false;
    while (!turn.granted) {
      LockSupport.park(this);
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      thread.interrupt();
    }
  }

  /** Lands a write after {@code delay} turns, or when the clients have ended. */
  synchronized void later(int delay, Runnable write) {
    if (!over) {
      turns.add(new Turn(null, Integer.MAX_VALUE, clock + delay, write));
    }
  }

  /** A client is blocked if two polls in a row find it waiting. False once all have ended. */
  private synchronized boolean poll() {
    grantIfQuiet();
    blocked.removeIf(thread -> !isWaiting(thread));
    newlyBlocked = blocked.addAll(away.stream().filter(Scheduler::isWaiting).toList());
    return clients.stream().anyMatch(Thread::isAlive);
  }

  private static boolean isWaiting(Thread thread) {
    return thread.getState() != Thread.State.RUNNABLE
        && !(LockSupport.getBlocker(thread) instanceof Scheduler);
  }

  private void grantIfQuiet() {
    if (!blocked.containsAll(away) || !away.stream().allMatch(Scheduler::isWaiting)) {
      return;
    }
    for (Turn turn : List.copyOf(turns)) {
      if (turn.lateWrite != null && turn.due <= clock) {
        grant(turn);
      }
    }
    List<Turn> calls = turns.stream().filter(turn -> turn.lateWrite == null).toList();
    if (!calls.isEmpty()) {
      clock = Math.max(clock + 1, calls.stream().mapToLong(turn -> turn.due).min().orElseThrow());
      grant(choose(calls.stream().filter(turn -> turn.due <= clock).toList()));
    }
  }

  private Turn choose(List<Turn> due) {
    boolean burstGoesOn = random.nextInt(meanBurst) > 0;
    double draw = random.nextDouble();
    for (Turn turn : due) {
      if (burstGoesOn && turn.thread.equals(last)) {
        return turn;
      }
    }
    return due.stream()
        .sorted(Comparator.comparingInt(turn -> turn.rank))
        .toList()
        .get((int) (draw * due.size()));
  }

  private void grant(Turn turn) {
    turns.remove(turn);
    if (turn.lateWrite != null) {
      turn.lateWrite.run();
      return;
    }
    last = turn.thread;
    if (turn.rank >= 0) {
      away.add(turn.thread);
    }
    turn.granted = true;
    if (!turn.thread.equals(Thread.currentThread())) {
      LockSupport.unpark(turn.thread);
    }
  }

  private synchronized void finish() {
    over = true;
    List.copyOf(turns).forEach(this::grant);
  }

  private String stacks() {
    StringBuilder text = new StringBuilder();
    for (Thread client : clients) {
      text.append("\n").append(client.getName());
      for (StackTraceElement frame : client.getStackTrace()) {
        text.append("\n    ").append(frame);
      }
    }
    return text.toString();
  }
}
