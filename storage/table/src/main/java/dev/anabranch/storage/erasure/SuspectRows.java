package dev.anabranch.storage.erasure;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.scan.delete.DeletedRows;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSources;
import dev.anabranch.storage.tail.Segment;
import dev.anabranch.storage.tail.Tail;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.write.WriteResources;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Finds the rows that have the key or the mark of an erased row, in any version of its table. Each
 * file is read once, in whichever warehouse it is first met.
 */
final class SuspectRows {
  private static final int BATCH_ROWS = 2048;
  private static final long BYTES_PER_ROW = 1024;
  private static final long BYTES_PER_HASH = 64;

  /**
   * Such a row.
   *
   * @param values as text, by their columns' names, less the nulls
   * @param erasure the latest one that knows its key or its mark; null if it was only watched
   * @param exact whether both are an erased row's
   * @param accepted whether the source has erased such a row too, so that this must be a later one
   */
  record Row(
      Map<String, String> values,
      @Nullable Long key,
      @Nullable Long mark,
      @Nullable Fingerprints erasure,
      boolean exact,
      boolean accepted) {}

  /** A row, and where a version has it. */
  record Found(Row row, String file, int position) {}

  private record Reading(String location, Types.StructType columns) {}

  private final RowDigest digest;
  private final List<Fingerprints> theirs;
  private final WriteResources resources;
  private final MemoryBudget.Reservation held;
  private final Map<Long, Fingerprints> keys = new HashMap<>();
  private final Map<Long, Fingerprints> marks = new HashMap<>();
  private final Set<Long> watched = new HashSet<>();
  private final Map<Reading, List<Found>> files = new HashMap<>();
  private long rowCount;

  /** {@code ours} have the same digest, and come oldest first. */
  SuspectRows(
      List<Fingerprints> ours,
      List<Fingerprints> theirs,
      WriteResources resources,
      MemoryBudget.Reservation held) {
    this.digest = ours.get(0).digest();
    this.theirs = theirs;
    this.resources = resources;
    this.held = held;
    for (Fingerprints erasure : ours) {
      Arrays.stream(erasure.keys()).forEach(key -> keys.put(key, erasure));
      Arrays.stream(erasure.marks()).forEach(mark -> marks.put(mark, erasure));
      reserve();
    }
  }

  private void reserve() {
    held.resize(rowCount * BYTES_PER_ROW + (keys.size() + marks.size()) * BYTES_PER_HASH);
  }

  boolean isKeyed() {
    return digest.keyed();
  }

  boolean hasErasedKey(Row row) {
    return keys.containsKey(row.key());
  }

  /** Whether the version has the columns by which the rows are known. */
  boolean canSearch(VersionedTable version) {
    return !digest.keyIn(version).isEmpty() || !digest.markIn(version).isEmpty();
  }

  /** From now on, also finds the rows with these keys. */
  void watch(Collection<Long> more) {
    if (watched.addAll(more)) {
      files.clear();
      rowCount = 0;
    }
  }

  /** From now on, these keys, which are being watched, count as those of erased rows. */
  void addKeys(Map<Long, Fingerprints> more) {
    keys.putAll(more);
    files
        .values()
        .removeIf(rows -> rows.stream().anyMatch(found -> more.containsKey(found.row().key())));
  }

  /** Those that the version reads. */
  List<Found> in(VersionedTable version) {
    TableSource source = resources.read(version);
    List<LiveFile> holding = filesHolding(version, source);
    List<Found> found = new ArrayList<>();
    try (DeletedRows deleted = source.deletedRows(holding, resources.memory())) {
      for (LiveFile live : holding) {
        RoaringBitmap kept =
            Segment.isSegment(live.file().location())
                ? RoaringBitmap.flip(live.removed(), 0, live.file().recordCount())
                : deleted.kept(live);
        foundIn(live, version).stream()
            .filter(one -> kept.contains(one.position()))
            .forEach(found::add);
      }
    }
    return found;
  }

  /** Also those that it has deleted, and whose values its files still hold. */
  List<Found> storedIn(VersionedTable version) {
    return filesHolding(version, resources.read(version)).stream()
        .flatMap(live -> foundIn(live, version).stream())
        .toList();
  }

  private static Reading readingOf(LiveFile live, VersionedTable version) {
    return new Reading(live.file().location(), version.schema().asStruct());
  }

  private List<Found> foundIn(LiveFile live, VersionedTable version) {
    return requireNonNull(files.get(readingOf(live, version)));
  }

  private List<LiveFile> filesHolding(VersionedTable version, TableSource source) {
    if (!canSearch(version) || (keys.isEmpty() && marks.isEmpty())) {
      return List.of();
    }
    List<LiveFile> all = new ArrayList<>(source.files(Pruning.KEEP_ALL));
    all.addAll(
        source.filesAt(
            source.tail().segmentsAfter(Tail.NONE).stream()
                .filter(segment -> segment.rows().size() > 0)
                .map(Segment::location)
                .collect(toSet())));
    List<LiveFile> fresh =
        all.stream().filter(live -> !files.containsKey(readingOf(live, version))).toList();
    if (!fresh.isEmpty()) {
      read(fresh, search(fresh, version, source), version, source);
    }
    return all.stream().filter(live -> !foundIn(live, version).isEmpty()).toList();
  }

  /** Reads few columns of all rows. */
  private Map<String, RoaringBitmap> search(
      List<LiveFile> some, VersionedTable version, TableSource source) {
    List<Integer> allKey = keys.isEmpty() && watched.isEmpty() ? List.of() : digest.keyIn(version);
    List<Integer> allMark = marks.isEmpty() ? List.of() : digest.markIn(version);
    // Whoever has the whole of an erased row has its part too.
    List<Integer> mark = !allKey.isEmpty() && digest.testsKey() ? List.of() : allMark;
    List<Integer> key =
        !mark.isEmpty() && !digest.keyed() && !digest.testsKey() ? List.of() : allKey;
    Map<String, RoaringBitmap> hits = new HashMap<>();
    forEach(
        source,
        some.stream()
            .map(
                live ->
                    new TableSource.FileRows(
                        live.file(), RoaringBitmap.bitmapOfRange(0, live.file().recordCount())))
            .toList(),
        Stream.concat(key.stream(), mark.stream()).distinct().toList(),
        (texts, batch, row) -> {
          Long hash = digest.hash(key, texts);
          if (keys.containsKey(hash)
              || watched.contains(hash)
              || marks.containsKey(digest.hash(mark, texts))) {
            hits.computeIfAbsent(fileAt(batch, row), first -> new RoaringBitmap())
                .add(positionAt(batch, row));
          }
        });
    return hits;
  }

  /** Reads all columns of few rows. */
  private void read(
      List<LiveFile> some,
      Map<String, RoaringBitmap> hits,
      VersionedTable version,
      TableSource source) {
    List<String> names =
        version.schema().columns().stream().map(column -> Names.fold(column.name())).toList();
    Map<RowDigest, List<List<Integer>>> positions = new HashMap<>();
    Stream.concat(Stream.of(digest), theirs.stream().map(Fingerprints::digest))
        .forEach(
            one ->
                positions.computeIfAbsent(
                    one, first -> List.of(one.keyIn(version), one.markIn(version))));
    Map<String, List<Found>> found = new HashMap<>();
    forEach(
        source,
        some.stream()
            .filter(live -> hits.containsKey(live.file().location()))
            .map(
                live ->
                    new TableSource.FileRows(
                        live.file(), requireNonNull(hits.get(live.file().location()))))
            .toList(),
        IntStream.range(0, names.size()).boxed().toList(),
        (texts, batch, row) -> {
          rowCount++;
          reserve();
          String file = fileAt(batch, row);
          found
              .computeIfAbsent(file, first -> new ArrayList<>())
              .add(new Found(rowOf(names, texts, positions), file, positionAt(batch, row)));
        });
    some.forEach(
        live ->
            files.put(
                readingOf(live, version), found.getOrDefault(live.file().location(), List.of())));
  }

  /** {@code positions} has those of each digest's key, and of its mark. */
  private Row rowOf(
      List<String> names,
      IntFunction<@Nullable String> texts,
      Map<RowDigest, List<List<Integer>>> positions) {
    Map<String, String> values = new HashMap<>();
    for (int column = 0; column < names.size(); column++) {
      String text = texts.apply(column);
      if (text != null) {
        values.put(names.get(column), text);
      }
    }
    BiFunction<RowDigest, Integer, @Nullable Long> hash =
        (one, part) -> one.hash(requireNonNull(positions.get(one)).get(part), texts);
    Long key = hash.apply(digest, 0);
    Long mark = hash.apply(digest, 1);
    Fingerprints erasure =
        Stream.of(keys.get(key), marks.get(mark))
            .filter(Objects::nonNull)
            .max(Comparator.comparingLong(Fingerprints::time))
            .orElse(null);
    return new Row(
        values,
        key,
        mark,
        erasure,
        keys.containsKey(key) && marks.containsKey(mark),
        erasure != null
            && theirs.stream()
                .anyMatch(
                    one ->
                        one.follows(erasure)
                            && one.has(hash.apply(one.digest(), 0), hash.apply(one.digest(), 1))));
  }

  private interface RowAction {
    /** {@code texts} goes by the table's positions. The batch starts with the row's place. */
    void accept(IntFunction<@Nullable String> texts, Batch batch, int row);
  }

  private void forEach(
      TableSource source,
      List<TableSource.FileRows> rows,
      List<Integer> columns,
      RowAction action) {
    if (rows.isEmpty()) {
      return;
    }
    int width = source.fields().size();
    List<Integer> fields = new ArrayList<>(List.of(width - 2, width - 1));
    fields.addAll(columns);
    RowSources.forEachBatch(
        source.only(source.name(), rows),
        fields,
        BATCH_ROWS,
        resources.memory(),
        batch ->
            IntStream.range(0, batch.size())
                .forEach(
                    row ->
                        action.accept(
                            column -> RowDigest.textOf(batch.column(fields.indexOf(column)), row),
                            batch,
                            row)));
  }

  private static String fileAt(Batch batch, int row) {
    return (String) requireNonNull(Values.get(batch.column(0), row));
  }

  private static int positionAt(Batch batch, int row) {
    return ((Number) requireNonNull(Values.get(batch.column(1), row))).intValue();
  }
}
