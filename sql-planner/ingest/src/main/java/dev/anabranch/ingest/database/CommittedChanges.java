package dev.anabranch.ingest.database;

import dev.anabranch.ingest.database.LoggedTransaction.Ending;
import dev.anabranch.ingest.database.LoggedTransaction.Followed;
import dev.anabranch.storage.config.SourceSettings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.feed.BinlogPosition;
import dev.anabranch.storage.feed.BinlogReader;
import dev.anabranch.storage.feed.BinlogReader.Change;
import dev.anabranch.storage.feed.BinlogReader.Range;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The changes that were committed within a range of the binary log.
 *
 * <p>Debezium gives rows as it meets them, and passes over all else: XA's verdicts, writes that
 * were logged as statements, partial JSON. So the range's events are listed first. An XA
 * transaction's rows are logged when it is prepared, and count where it commits:
 *
 * <pre>
 *   prepare A  | prepare B   commit A   prepare C   rollback B |  commit C
 *            from                                              to
 * </pre>
 *
 * <p>This range gives A's rows, which it goes back for, and not B's or C's. The next one gives C's.
 */
public final class CommittedChanges {
  private final SourceConnection connection;
  private final SourceSettings source;
  private final BinlogEvents events;
  private final Range range;
  private final Followed followed;

  /** By xid, the transactions that still wait for their verdict. */
  private final Map<String, LoggedTransaction> waiting = new HashMap<>();

  /** By xid, where the transactions commit that were prepared before the range. */
  private final Map<String, BinlogPosition> lateCommits = new HashMap<>();

  /** By its start, each prepared transaction with rows for us. */
  private final NavigableMap<BinlogPosition, Prepared> prepared = new TreeMap<>();

  /** Debezium never reports a position past a logged rollback, until something commits. */
  private BinlogPosition lastEnd;

  private record Prepared(BinlogPosition end, @Nullable BinlogPosition commit) {}

  CommittedChanges(SourceConnection connection, Range range, boolean logsCascades) {
    this.connection = connection;
    this.source = connection.source();
    this.events = new BinlogEvents(connection);
    this.range = range;
    this.followed = new Followed(range.database(), range.definitions().keySet(), logsCascades);
    this.lastEnd = range.from();
  }

  /**
   * Hands over each change, with the position at which it counts.
   *
   * @param hint what the read of the range before this one returned. It only saves time.
   * @return the start of the oldest XA transaction in the range that has no verdict yet
   */
  public Optional<BinlogPosition> read(
      BinlogReader reader, @Nullable BinlogPosition hint, Consumer<Change> changes) {
    List<BinlogPosition> files = events.files();
    list(files, range.from(), range.to(), this::take);
    for (LoggedTransaction early : preparedEarlier(files, hint)) {
      refuseObstacle(early);
      BinlogPosition commit = lateCommits.get(early.xid());
      if (commit != null && !early.changed().isEmpty()) {
        // While it was prepared, it kept DDL away from these tables, but not from the others.
        Map<String, String> definitions = new HashMap<>(range.definitions());
        definitions.keySet().retainAll(early.changed());
        reader.read(
            source,
            new Range(range.database(), definitions, early.start(), early.end()),
            connection.cancellation(),
            change -> changes.accept(change.at(commit)));
      }
    }
    if (range.from().isBefore(lastEnd)) {
      reader.read(
          source,
          new Range(range.database(), range.definitions(), range.from(), lastEnd),
          connection.cancellation(),
          change -> pass(change, changes));
    }
    return waiting.values().stream().map(LoggedTransaction::start).min(Comparator.naturalOrder());
  }

  private void pass(Change change, Consumer<Change> changes) {
    Map.Entry<BinlogPosition, Prepared> before = prepared.floorEntry(change.position());
    if (before == null || !change.position().isBefore(before.getValue().end())) {
      changes.accept(change);
    } else if (before.getValue().commit() != null) {
      changes.accept(change.at(before.getValue().commit()));
    }
  }

  private void take(LoggedTransaction transaction) {
    lastEnd = transaction.ending() == Ending.ROLLBACK ? lastEnd : transaction.end();
    if (transaction.ending() != Ending.XA_PREPARE) {
      refuseObstacle(transaction);
    }
    switch (transaction.ending()) {
      case COMMIT, ROLLBACK -> {}
      case XA_PREPARE -> {
        waiting.put(transaction.xid(), transaction);
        place(transaction, null);
      }
      case XA_ROLLBACK -> waiting.remove(transaction.xid());
      case XA_COMMIT -> {
        LoggedTransaction rows = waiting.remove(transaction.xid());
        if (rows == null) {
          lateCommits.put(transaction.xid(), transaction.start());
        } else {
          refuseObstacle(rows);
          place(rows, transaction.start());
        }
      }
    }
  }

  private void place(LoggedTransaction rows, @Nullable BinlogPosition commit) {
    if (!rows.changed().isEmpty()) {
      prepared.put(rows.start(), new Prepared(rows.end(), commit));
    }
  }

  private void refuseObstacle(LoggedTransaction transaction) {
    if (transaction.obstacle() != null) {
      throw SqlState.SOURCE_CHANGED.error(
          "Changes to %s.%s would be missed: at %s, the binary log holds %s. Add RESET to load a fresh snapshot.",
          source, range.database(), transaction.start(), transaction.obstacle());
    }
  }

  /** Looks back from the range, a file at a time, for the rows of each late commit. */
  private List<LoggedTransaction> preparedEarlier(
      List<BinlogPosition> files, @Nullable BinlogPosition hint) {
    List<BinlogPosition> starts = new ArrayList<>(files);
    if (hint != null && files.stream().anyMatch(file -> file.file().equals(hint.file()))) {
      starts.add(hint);
    }
    starts.removeIf(start -> !start.isBefore(range.from()));
    starts.sort(Comparator.reverseOrder());
    // An xid may be used again, so only the last word on it counts.
    Map<String, LoggedTransaction> last = new HashMap<>();
    BinlogPosition searched = range.from();
    for (int i = 0; i < starts.size() && last.size() < lateCommits.size(); i++) {
      Map<String, LoggedTransaction> found = new HashMap<>();
      list(
          files,
          starts.get(i),
          searched,
          transaction -> {
            if (lateCommits.containsKey(transaction.xid())) {
              found.put(transaction.xid(), transaction);
            }
          });
      found.forEach(last::putIfAbsent);
      searched = starts.get(i);
    }
    lateCommits.forEach(
        (xid, commit) -> {
          LoggedTransaction rows = last.get(xid);
          if (rows == null || rows.ending() != Ending.XA_PREPARE) {
            throw SqlState.SOURCE_CHANGED.error(
                "The source '%s' committed an XA transaction at %s, and its binary log no longer holds the rows. Add RESET to load a fresh snapshot.",
                source, commit);
          }
        });
    return List.copyOf(last.values());
  }

  private void list(
      List<BinlogPosition> files,
      BinlogPosition from,
      BinlogPosition to,
      Consumer<LoggedTransaction> transactions) {
    if (files.stream().noneMatch(file -> file.file().equals(from.file()))) {
      throw from.isGoneFrom(source);
    }
    for (BinlogPosition file : files) {
      if (file.fileNumber() >= from.fileNumber() && file.isBefore(to)) {
        listFile(file.isBefore(from) ? from : file, to, transactions);
      }
    }
  }

  private void listFile(
      BinlogPosition from, BinlogPosition to, Consumer<LoggedTransaction> transactions) {
    LoggedTransaction[] current = {new LoggedTransaction(followed, from)};
    Runnable finish =
        () -> {
          if (current[0].start().isBefore(current[0].end())) {
            transactions.accept(current[0]);
          }
        };
    events.visit(
        from,
        event -> {
          if (event.beginsTransaction()) {
            if (!event.start().isBefore(to)) {
              return false;
            }
            finish.run();
            current[0] = new LoggedTransaction(followed, event.start());
          }
          current[0].add(event);
          return true;
        });
    finish.run();
  }
}
