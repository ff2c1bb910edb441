package dev.anabranch.storage.scan.key;

import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.scan.morsel.FileScan;
import dev.anabranch.storage.scan.morsel.ScanFile;
import dev.anabranch.storage.scan.morsel.ScanJob;
import dev.anabranch.storage.scan.prune.RangeFilter;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters.Unit;
import dev.anabranch.storage.source.ScanRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Data files of one snapshot under one schema, ready for look-ups. Threads share it. */
public final class KeyedFiles {
  public static final KeyedFiles NONE = new KeyedFiles(List.of(), 0, true);

  /** Tells the rows that are gone although no delete file lists them. */
  public interface Removals {
    boolean removes(String location, int position);
  }

  /** The live rows that a look-up found in one file, at least one. */
  static final class Match {
    final KeyedFile file;
    final int[] positions;

    private Match(KeyedFile file, int[] positions) {
      this.file = file;
      this.positions = positions;
    }
  }

  /** A scan takes about as long for this many rows as an index takes for one value. */
  private static final int ROWS_PER_PROBE = 4;

  private static final int PROBES_ALWAYS_MADE = 1024;

  private final List<KeyedFile> files;
  private final boolean bounded;
  private final long rows;
  private final long bytes;
  private final Map<TableKey, SnapshotKey> byKey = new ConcurrentHashMap<>();

  /** {@code bounded} tells whether the manifests' bounds can be trusted. */
  public KeyedFiles(List<LiveFile> live, int columnCount, boolean bounded) {
    this.files = live.stream().map(file -> new KeyedFile(file, columnCount)).toList();
    this.bounded = bounded;
    this.rows = live.stream().mapToLong(file -> file.file().recordCount()).sum();
    this.bytes = live.stream().mapToLong(file -> file.file().fileSizeInBytes()).sum();
  }

  public int size() {
    return files.size();
  }

  /**
   * A scan of the rows that have one of the probe's values, and perhaps a few more. Null where an
   * ordinary scan is the better way, or the only one.
   *
   * @param wanted is asked about each file whose bounds allow a value
   */
  public @Nullable Scan scan(
      KeyProbe probe,
      Predicate<DataFile> wanted,
      Removals removals,
      ScanRequest request,
      KeyContext context) {
    List<FileKey> candidates = new ArrayList<>();
    long candidateRows = 0;
    long candidateBytes = 0;
    for (FileKey key :
        files.isEmpty() ? List.<FileKey>of() : keyOf(probe.key(), context).candidates(probe)) {
      DataFile file = key.file().file();
      if (wanted.test(file)) {
        candidates.add(key);
        candidateRows += file.recordCount();
        candidateBytes += file.fileSizeInBytes();
      }
    }
    if (probe.size() > PROBES_ALWAYS_MADE
        && (long) probe.size() * candidates.size() > candidateRows / ROWS_PER_PROBE
        && !candidates.isEmpty()) {
      return null;
    }
    List<Match> matches = find(probe, candidates, removals, context);
    if (matches == null) {
      return null;
    }
    request.counters().addRead(Unit.FILES, candidates.size());
    request.counters().addSkipped(Unit.FILES, files.size() - candidates.size());
    request.counters().addSkipped(Unit.BYTES, bytes - candidateBytes);
    return scanOf(matches, request, context);
  }

  private SnapshotKey keyOf(TableKey key, KeyContext context) {
    SnapshotKey known = byKey.get(key);
    return known != null
        ? known
        : byKey.computeIfAbsent(
            key,
            unused ->
                new SnapshotKey(
                    files.stream()
                        .map(file -> new FileKey(file, key, context, bounded))
                        .toArray(FileKey[]::new),
                    context.indexes()));
  }

  private @Nullable List<Match> find(
      KeyProbe probe, List<FileKey> candidates, Removals removals, KeyContext context) {
    @Nullable Positions[] found = new Positions[candidates.size()];
    boolean complete = true;
    for (int i = 0; i < found.length; i++) {
      found[i] = candidates.get(i).findCached(probe, context);
      complete &= found[i] != null;
    }
    if (!complete) {
      load(probe, candidates, found, context);
    }
    List<Match> matches = new ArrayList<>(1);
    for (int i = 0; i < found.length; i++) {
      Positions positions = found[i];
      if (positions == null || positions.overflows()) {
        return null;
      } else if (!positions.isEmpty()) {
        KeyedFile file = candidates.get(i).file();
        RoaringBitmap deleted = file.deleted(context);
        String location = file.file().location();
        int[] live =
            positions.ascending(
                at ->
                    (deleted == null || !deleted.contains(at)) && !removals.removes(location, at));
        if (live.length > 0) {
          matches.add(new Match(file, live));
        }
      }
    }
    return matches;
  }

  /** Fills the gaps in {@code found}, all at once if the store is remote. */
  private void load(
      KeyProbe probe, List<FileKey> candidates, @Nullable Positions[] found, KeyContext context) {
    List<Integer> missing =
        IntStream.range(0, found.length).filter(i -> found[i] == null).boxed().toList();
    boolean hasRoom =
        rows * Long.BYTES <= MemoryBudget.roomFor(MemoryBudget.CacheShare.METADATA) / 3 * 2;
    List<Optional<Positions>> loaded =
        IoPool.readAll(
            context.io().isRemote(candidates.get(missing.get(0)).file().file().location()),
            missing,
            i -> {
              context.cancellation().check();
              return Optional.ofNullable(candidates.get(i).load(probe, context, hasRoom));
            });
    for (int i = 0; i < missing.size(); i++) {
      found[missing.get(i)] = loaded.get(i).orElse(null);
    }
  }

  private static Scan scanOf(List<Match> matches, ScanRequest request, KeyContext context) {
    long count = 0;
    for (Match match : matches) {
      count += match.positions.length;
    }
    if (count <= RowFetch.MAX_ROWS) {
      return new RowFetch(matches, request, context);
    }
    List<ScanFile> files =
        matches.stream()
            .map(
                match ->
                    context.scanFile(match.file.file(), RoaringBitmap.bitmapOf(match.positions)))
            .toList();
    ScanJob job =
        new ScanJob(request, context.columns().size(), RangeFilter.KEEP_ALL, context.pages());
    return new FileScan(files, job, context.io().isRemote(files.get(0).location()), () -> {});
  }
}
