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

/** Brings tables to one position of the binary log: each by its changes, or by a snapshot. */
final class ChangeCapture {
  /** A log that has grown by less, with nothing for us, is cheaper to read again than to record. */
  private static final long UNRECORDED_BYTES = 16 << 20;

  private final SourceConnection connection;
  private final Binlog binlog;
  private final BinlogReader reader = BinlogReader.find();

  /**
   * What the record of a load holds. The log's rows have no names: the definition gives them.
   *
   * @param prepared where to look first for XA transactions that commit after the position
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

    void recordIn(Mirror mirror) {
      String head = prepared == null ? server : server + " " + prepared;
      mirror.record(Load.Kind.POSITION, position.toString(), head + "\n" + definition);
    }
  }

  ChangeCapture(SourceConnection connection, Binlog binlog) {
    this.connection = connection;
    this.binlog = binlog;
  }

  void apply(List<Mirror> mirrors) {
    List<SourceTable> sources = mirrors.stream().map(Mirror::source).toList();
    binlog.requireLogged(sources);
    Map<Mirror, Checkpoint> followed = resumable(mirrors);
    List<Mirror> fresh = mirrors.stream().filter(mirror -> !followed.containsKey(mirror)).toList();
    BinlogPosition end = fresh.isEmpty() ? binlog.end() : binlog.beginSnapshot(sources);
    Map<Mirror, String> definitions = new HashMap<>();
    mirrors.forEach(mirror -> definitions.put(mirror, binlog.definitionOf(mirror.source())));
    fresh.forEach(mirror -> snapshot(mirror, end));
    binlog.release();

    Map<BinlogPosition, Map<Mirror, Checkpoint>> byStart = new TreeMap<>();
    followed.forEach(
        (mirror, from) ->
            byStart.computeIfAbsent(from.position(), start -> new HashMap<>()).put(mirror, from));
    NavigableSet<BinlogPosition> prepared = new TreeSet<>();
    byStart.forEach((start, tables) -> follow(tables, start, end).ifPresent(prepared::add));
    if (!fresh.isEmpty()
        || mirrors.stream().anyMatch(mirror -> mirror.rowsLoaded() > 0)
        || byStart.keySet().stream().anyMatch(start -> isFarBehind(start, end))) {
      BinlogPosition oldest = prepared.pollFirst();
      definitions.forEach(
          (mirror, definition) ->
              new Checkpoint(end, binlog.serverId(), oldest, definition).recordIn(mirror));
    }
  }

  /** A new column's default reaches old rows with nothing in the log, so that takes a snapshot. */
  private Map<Mirror, Checkpoint> resumable(List<Mirror> mirrors) {
    Map<Mirror, Checkpoint> checkpoints = new HashMap<>();
    Set<BinlogPosition> held = new HashSet<>();
    for (Mirror mirror : mirrors) {
      Load load = mirror.lastLoad(Load.Kind.POSITION);
      if (load == null) {
        continue;
      }
      Checkpoint from = Checkpoint.of(load);
      if (!from.server().equals(binlog.serverId())
          || (held.add(from.position()) && !binlog.holds(from.position()))) {
        throw from.position().isGoneFrom(mirror.source().source());
      } else if (binlog.hidesCascades(from.definition())) {
        throw SqlState.SOURCE_CHANGED.error(
            "%s had a cascading foreign key, whose changes the binary log does not show. Add RESET to load a fresh snapshot.",
            mirror.source());
      } else if (!mirror.isDeduped() || binlog.definesAll(from.definition(), mirror.source())) {
        checkpoints.put(mirror, from);
      }
    }
    return checkpoints;
  }

  /** The source deletes old files of its log, so even a quiet table must move on from them. */
  private static boolean isFarBehind(BinlogPosition start, BinlogPosition end) {
    return !start.file().equals(end.file()) || end.offset() - start.offset() > UNRECORDED_BYTES;
  }

  private void snapshot(Mirror mirror, BinlogPosition position) {
    try (SourceRows rows = new SourceRows(connection, mirror.source(), RowFilter.ALL)) {
      if (mirror.isDeduped()) {
        mirror.add(rows::next, true);
        return;
      }
      String place = prefixOf(position) + digits(0);
      mirror.add(
          () -> {
            @Nullable Object[] row = rows.next();
            return row == null ? null : asChange(row, "snapshot", place);
          },
          false);
    }
  }

  /** Returns where the oldest XA transaction starts that is still undecided. */
  private Optional<BinlogPosition> follow(
      Map<Mirror, Checkpoint> tables, BinlogPosition start, BinlogPosition end) {
    if (!start.isBefore(end)) {
      return Optional.empty();
    }
    Map<String, Mirror> byName = new HashMap<>();
    Map<String, String> definitions = new HashMap<>();
    tables.forEach(
        (mirror, from) -> {
          byName.put(mirror.source().name(), mirror);
          definitions.put(mirror.source().name(), from.definition());
        });
    SourceTable any = tables.keySet().iterator().next().source();
    try (Changes changes = new Changes(byName)) {
      Optional<BinlogPosition> undecided =
          binlog
              .changesIn(new BinlogReader.Range(any.schema(), definitions, start, end))
              .read(reader, tables.values().iterator().next().prepared(), changes::keep);
      changes.kept.forEach(
          (mirror, rows) -> mirror.apply(rows, nameOf(BinlogReader.Operation.DELETE)));
      return undecided;
    }
  }

  /** The changes of one stretch of the log, by table. */
  private static final class Changes implements AutoCloseable {
    private final Map<String, Mirror> mirrors;
    private final Map<Mirror, SourceBatches> kept = new LinkedHashMap<>();
    private @Nullable BinlogPosition event;
    private String prefix = "";
    private long rowInEvent;

    Changes(Map<String, Mirror> mirrors) {
      this.mirrors = mirrors;
    }

    void keep(BinlogReader.Change change) {
      if (!change.position().equals(event)) {
        event = change.position();
        prefix = prefixOf(event);
        rowInEvent = 0;
      }
      Mirror mirror = Objects.requireNonNull(mirrors.get(change.table()));
      List<SourceColumn> columns = mirror.source().columns();
      @Nullable Object[] row = new Object[columns.size()];
      Arrays.setAll(row, i -> change.row().apply(columns.get(i).name()));
      kept.computeIfAbsent(mirror, key -> key.batches(MirrorShape.CHANGE_FIELDS))
          .keep(asChange(row, nameOf(change.operation()), prefix + digits(++rowInEvent)));
    }

    @Override
    public void close() {
      kept.values().forEach(SourceBatches::close);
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

  /** With the row's number in its event, it sorts as text in the order of the log. */
  private static String prefixOf(BinlogPosition position) {
    return digits(position.fileNumber()) + ":" + digits(position.offset()) + ":";
  }

  private static String digits(long number) {
    return StringUtils.leftPad(Long.toString(number), 10, '0');
  }
}
