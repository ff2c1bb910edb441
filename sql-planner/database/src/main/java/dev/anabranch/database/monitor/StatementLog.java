package dev.anabranch.database.monitor;

import dev.anabranch.storage.error.Progress;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The open and the latest finished statements of one database's connections, in memory. Every
 * statement passes here twice, so it takes no lock.
 */
public final class StatementLog {
  private static final int MOST_FINISHED = 200;

  /** Results that are never closed must not make the list grow without end. */
  private static final int MOST_OPEN = 1000;

  private final Set<TrackedStatement> open = ConcurrentHashMap.newKeySet();
  private final AtomicReferenceArray<@Nullable TrackedStatement> finished =
      new AtomicReferenceArray<>(MOST_FINISHED);
  private final AtomicLong retired = new AtomicLong();
  private final AtomicLong connections = new AtomicLong();
  private final AtomicLong statements = new AtomicLong();

  public long newConnectionId() {
    return connections.incrementAndGet();
  }

  /** {@code text} is short, and holds no literal. */
  public TrackedStatement begin(
      long connection, String user, String ref, String text, Progress progress) {
    TrackedStatement statement =
        new TrackedStatement(
            this, statements.incrementAndGet(), connection, user, ref, text, progress);
    open.add(statement);
    if (open.size() > MOST_OPEN) {
      forgetOldest();
    }
    return statement;
  }

  private synchronized void forgetOldest() {
    while (open.size() > MOST_OPEN) {
      open.stream().min(Comparator.comparingLong(TrackedStatement::id)).ifPresent(open::remove);
    }
  }

  void retire(TrackedStatement statement) {
    finished.set((int) (retired.getAndIncrement() % MOST_FINISHED), statement);
    open.remove(statement);
  }

  /** Ends the statements whose results the connection never closed. */
  public void disconnect(long connection) {
    open.stream().filter(one -> one.connection() == connection).forEach(TrackedStatement::finish);
  }

  /** In the order in which they began. */
  public List<StatementStatus> snapshot() {
    // A statement joins the finished before it leaves the open, so in this order none is missed.
    Set<TrackedStatement> all = new HashSet<>(open);
    for (int i = 0; i < MOST_FINISHED; i++) {
      TrackedStatement statement = finished.get(i);
      if (statement != null) {
        all.add(statement);
      }
    }
    return all.stream()
        .sorted(Comparator.comparingLong(TrackedStatement::id))
        .map(TrackedStatement::status)
        .toList();
  }
}
