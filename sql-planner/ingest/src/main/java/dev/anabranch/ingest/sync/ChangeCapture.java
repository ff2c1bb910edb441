package dev.anabranch.ingest.sync;

import dev.anabranch.ingest.database.Binlog;
import dev.anabranch.ingest.database.RowFilter;
import dev.anabranch.ingest.database.SourceColumn;
import dev.anabranch.ingest.database.SourceConnection;
import dev.anabranch.ingest.database.SourceRows;
import dev.anabranch.ingest.database.SourceTable;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.feed.BinlogPosition;
import dev.anabranch.storage.feed.BinlogReader;
import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.type.Names;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Change data capture: brings a set of tables to one position of MySQL's binary log. A table with a
 * checkpoint replays the log from there, and any other is copied from a snapshot.
 *
 * <p>Suppose that {@code orders} was synced up to position 400, and {@code items} is new:
 *
 * <pre>
 * log     ...---400-------------900----------&gt;
 * orders         |--- replay ---|
 * items                      snapshot
 * </pre>
 *
 * <ol>
 *   <li>Writers are blocked briefly, while a snapshot starts and the log's end, 900, is read. So
 *       the snapshot has every transaction before 900, and none after it.
 *   <li>{@code items} is copied from the snapshot, while writers go on.
 *   <li>The source's transaction ends, and the changes to {@code orders} from 400 to 900 are
 *       applied.
 *   <li>Both tables record 900, in the same commit as their rows.
 * </ol>
 *
 * <p>The next sync replays both from 900, so no change is lost or applied twice. If this one fails,
 * nothing is committed, and the next starts again from 400.
 */
final class ChangeCapture {
  /**
   * If no followed table changed, the checkpoint advances only after this much log: rereading less
   * is cheaper than a commit.
   */
  private static final long UNRECORDED_BYTES = 16 << 20;

  private final SourceConnection connection;
  private final Binlog binlog;
  private final BinlogReader reader = BinlogReader.find();

  /**
   * Where a table's next sync resumes, as stored in its load record.
   *
   * @param prepared where to look first for XA transactions that commit after the position
   * @param definition the source table's DDL, since rows in the log carry no column names
   */
  private record Checkpoint(
      BinlogPosition position,
      String server,
      @Nullable BinlogPosition prepared,
      String definition) {
    static Checkpoint of(Load load) {
      String[] stamp = load.stamp().split("\n", 2);
      String[] head = stamp[0].split(" ", 2);
      return new Checkpoint(
          BinlogPosition.parse(load.mark()),
          head[0],
          head.length > 1 ? BinlogPosition.parse(head[1]) : null,
          stamp[1]);
    }

    void recordIn(SyncTarget target) {
      String head = prepared == null ? server : server + " " + prepared;
      target.record(Load.Kind.POSITION, position.toString(), head + "\n" + definition);
    }
  }

  ChangeCapture(SourceConnection connection, Binlog binlog) {
    this.connection = connection;
    this.binlog = binlog;
  }

  void apply(List<SyncTarget> targets) {
    List<SourceTable> sources = targets.stream().map(SyncTarget::source).toList();
    binlog.requireLogged(sources);
    Map<SyncTarget, Checkpoint> followed = resumable(targets);
    List<SyncTarget> fresh =
        targets.stream().filter(target -> !followed.containsKey(target)).toList();
    BinlogPosition end = fresh.isEmpty() ? binlog.end() : binlog.beginSnapshot(sources);
    Map<SyncTarget, String> definitions = new HashMap<>();
    targets.forEach(target -> definitions.put(target, binlog.definitionOf(target.source())));
    fresh.forEach(target -> snapshot(target, end));
    binlog.release();

    Map<BinlogPosition, Map<SyncTarget, Checkpoint>> byStart = new TreeMap<>();
    followed.forEach(
        (target, from) ->
            byStart.computeIfAbsent(from.position(), start -> new HashMap<>()).put(target, from));
    NavigableSet<BinlogPosition> prepared = new TreeSet<>();
    byStart.forEach((start, tables) -> follow(tables, start, end).ifPresent(prepared::add));
    if (!fresh.isEmpty()
        || targets.stream().anyMatch(target -> target.rowsLoaded() > 0)
        || byStart.keySet().stream().anyMatch(start -> isFarBehind(start, end))) {
      BinlogPosition oldest = prepared.pollFirst();
      definitions.forEach(
          (target, definition) ->
              new Checkpoint(end, binlog.serverId(), oldest, definition).recordIn(target));
    }
  }

  /**
   * The tables that can resume from a checkpoint. A deduplicated table whose source gained a column
   * cannot: the new default reaches old rows without any row event, so it needs a snapshot.
   */
  private Map<SyncTarget, Checkpoint> resumable(List<SyncTarget> targets) {
    Map<SyncTarget, Checkpoint> checkpoints = new HashMap<>();
    Set<BinlogPosition> held = new HashSet<>();
    for (SyncTarget target : targets) {
      Load load = target.lastLoad(Load.Kind.POSITION);
      if (load == null) {
        continue;
      }
      Checkpoint from = Checkpoint.of(load);
      if (!from.server().equals(binlog.serverId())
          || (held.add(from.position()) && !binlog.holds(from.position()))) {
        throw from.position().isGoneFrom(target.source().source());
      } else if (binlog.hidesCascades(from.definition())) {
        throw SqlState.SOURCE_CHANGED.error(
            "%s had a cascading foreign key, whose changes the binary log does not show. Add RESET to load a fresh snapshot.",
            target.source());
      } else if (!target.isDeduped() || binlog.definesAll(from.definition(), target.source())) {
        checkpoints.put(target, from);
      }
    }
    return checkpoints;
  }

  /** The source purges old log files, so even an idle table's checkpoint must move on from them. */
  private static boolean isFarBehind(BinlogPosition start, BinlogPosition end) {
    return !start.file().equals(end.file()) || end.offset() - start.offset() > UNRECORDED_BYTES;
  }

  private void snapshot(SyncTarget target, BinlogPosition position) {
    try (SourceRows rows = new SourceRows(connection, target.source(), RowFilter.ALL)) {
      if (target.isDeduped()) {
        target.add(rows::next, true);
        return;
      }
      String place = prefixOf(position) + digits(0);
      target.add(
          () -> {
            @Nullable Object[] row = rows.next();
            return row == null ? null : asChange(row, "snapshot", place);
          },
          false);
    }
  }

  /**
   * Applies the log's changes from {@code start} to {@code end}. Returns the start of the oldest XA
   * transaction that is still undecided.
   */
  private Optional<BinlogPosition> follow(
      Map<SyncTarget, Checkpoint> tables, BinlogPosition start, BinlogPosition end) {
    if (!start.isBefore(end)) {
      return Optional.empty();
    }
    Map<String, SyncTarget> byName = new HashMap<>();
    Map<String, String> definitions = new HashMap<>();
    tables.forEach(
        (target, from) -> {
          byName.put(target.source().name(), target);
          definitions.put(target.source().name(), from.definition());
        });
    SourceTable any = tables.keySet().iterator().next().source();
    try (Changes changes = new Changes(byName)) {
      Optional<BinlogPosition> undecided =
          binlog
              .changesIn(new BinlogReader.Range(any.schema(), definitions, start, end))
              .read(reader, tables.values().iterator().next().prepared(), changes::buffer);
      changes.buffered.forEach(
          (target, rows) -> target.apply(rows, nameOf(BinlogReader.Operation.DELETE)));
      return undecided;
    }
  }

  /** The changes of one stretch of the log, by table. */
  private static final class Changes implements AutoCloseable {
    private final Map<String, SyncTarget> targets;
    private final Map<SyncTarget, SourceBatches> buffered = new LinkedHashMap<>();
    private @Nullable BinlogPosition event;
    private String prefix = "";
    private long rowInEvent;

    Changes(Map<String, SyncTarget> targets) {
      this.targets = targets;
    }

    void buffer(BinlogReader.Change change) {
      if (!change.position().equals(event)) {
        event = change.position();
        prefix = prefixOf(event);
        rowInEvent = 0;
      }
      SyncTarget target = Objects.requireNonNull(targets.get(change.table()));
      List<SourceColumn> columns = target.source().columns();
      @Nullable Object[] row = new Object[columns.size()];
      Arrays.setAll(row, i -> change.row().apply(columns.get(i).name()));
      buffered
          .computeIfAbsent(target, key -> key.batches(SyncTargetShape.CHANGE_FIELDS))
          .buffer(asChange(row, nameOf(change.operation()), prefix + digits(++rowInEvent)));
    }

    @Override
    public void close() {
      buffered.values().forEach(SourceBatches::close);
    }
  }

  private static @Nullable Object[] asChange(
      @Nullable Object[] row, String operation, String place) {
    @Nullable Object[] change = Arrays.copyOf(row, row.length + 2);
    change[row.length] = operation;
    change[row.length + 1] = place;
    return change;
  }

  private static String nameOf(BinlogReader.Operation operation) {
    return Names.fold(operation.name());
  }

  /**
   * The start of a {@code _position} value; the row's number in its event follows. Zero padding
   * makes text order equal log order.
   */
  private static String prefixOf(BinlogPosition position) {
    return digits(position.fileNumber()) + ":" + digits(position.offset()) + ":";
  }

  private static String digits(long number) {
    return StringUtils.leftPad(Long.toString(number), 10, '0');
  }
}
