package dev.anabranch.database.monitor;

import dev.anabranch.storage.error.Progress;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The open and the latest finished statements of one database's connections, in memory. */
public final class StatementLog {
  private static final int MOST_FINISHED = 200;

  /** Results that are never closed must not make the list grow without end. */
  private static final int MOST_OPEN = 1000;

  private final Set<TrackedStatement> open = new LinkedHashSet<>();
  private final Deque<TrackedStatement> finished = new ArrayDeque<>();
  private long connections;
  private long statements;

  public synchronized long newConnectionId() {
    return ++connections;
  }

  /** {@code text} is short, and holds no literal. */
  public synchronized TrackedStatement begin(
      long connection, String user, String ref, String text, Progress progress) {
    TrackedStatement statement =
        new TrackedStatement(this, ++statements, connection, user, ref, text, progress);
    if (open.size() == MOST_OPEN) {
      open.remove(open.iterator().next());
    }
    open.add(statement);
    return statement;
  }

  synchronized void retire(TrackedStatement statement) {
    open.remove(statement);
    if (finished.size() == MOST_FINISHED) {
      finished.remove();
    }
    finished.add(statement);
  }

  /** Ends the statements whose results the connection never closed. */
  public void disconnect(long connection) {
    all().stream().filter(one -> one.connection() == connection).forEach(TrackedStatement::finish);
  }

  /** In the order in which they began. */
  public List<StatementStatus> snapshot() {
    return all().stream()
        .map(TrackedStatement::status)
        .sorted(Comparator.comparingLong(StatementStatus::id))
        .toList();
  }

  private synchronized List<TrackedStatement> all() {
    return Stream.concat(open.stream(), finished.stream()).toList();
  }
}
