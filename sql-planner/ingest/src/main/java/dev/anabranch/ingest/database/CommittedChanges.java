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
 * <p>Debezium reports rows in log order, and ignores XA commits and rollbacks, writes that were
 * logged as statements, and partial JSON updates. So this class first lists the range's events
 * itself, and fails on those that cannot be followed. An XA transaction's rows are logged when it
 * is prepared, but take effect where it commits:
 *
 * <pre>
 * prepare A | prepare B   commit A   prepare C   rollback B | commit C
 *         from                                             to
 * </pre>
 *
 * <p>This range yields A's rows, which are read from before its start, and neither B's nor C's. The
 * next range yields C's.
 */
public final class CommittedChanges {
  private final SourceConnection connection;
  private final SourceSettings source;
  private final BinlogEvents events;
  private final Range range;
  private final Followed followed;

  /** By xid, the XA transactions that are prepared, and not yet committed or rolled back. */
  private final Map<String, LoggedTransaction> undecided = new HashMap<>();

  /** By xid, the commit position of each XA transaction that was prepared before the range. */
  private final Map<String, BinlogPosition> lateCommits = new HashMap<>();

  /** By start position, each prepared transaction that changes a followed table. */
  private final NavigableMap<BinlogPosition, Prepared> prepared = new TreeMap<>();

  /**
   * The end of the last transaction that is not a rollback. Reading stops there, since Debezium
   * reports no position past a trailing rollback.
   */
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
   * Passes each change to {@code changes}, with the position at which it takes effect.
   *
   * @param hint what this method returned for the previous range, if anything. It only shortens the
   *     search for prepared transactions.
   * @return the start of the range's oldest XA transaction that is still undecided
   */
  public Optional<BinlogPosition> read(
      BinlogReader reader, @Nullable BinlogPosition hint, Consumer<Change> changes) {
    List<BinlogPosition> files = events.files();
    list(files, range.from(), range.to(), this::take);
    for (LoggedTransaction early : preparedEarlier(files, hint)) {
      refuseObstacle(early);
      BinlogPosition commit = lateCommits.get(early.xid());
      if (commit != null && !early.changed().isEmpty()) {
        // The prepared transaction's locks kept DDL off the tables that it changed, so only their
        // definitions are known to be valid at that earlier position.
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
    return undecided.values().stream().map(LoggedTransaction::start).min(Comparator.naturalOrder());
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
        undecided.put(transaction.xid(), transaction);
        place(transaction, null);
      }
      case XA_ROLLBACK -> undecided.remove(transaction.xid());
      case XA_COMMIT -> {
        LoggedTransaction rows = undecided.remove(transaction.xid());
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

  /** Searches backwards from the range, a file at a time, for the prepare of each late commit. */
  private List<LoggedTransaction> preparedEarlier(
      List<BinlogPosition> files, @Nullable BinlogPosition hint) {
    List<BinlogPosition> starts = new ArrayList<>(files);
    if (hint != null && files.stream().anyMatch(file -> file.file().equals(hint.file()))) {
      starts.add(hint);
    }
    starts.removeIf(start -> !start.isBefore(range.from()));
    starts.sort(Comparator.reverseOrder());
    // An xid can be reused, so only its latest transaction counts.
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
