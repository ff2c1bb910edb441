package dev.anabranch.storage.scan.manifest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.PinnedIo;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.scan.prune.FilePartitions;
import dev.anabranch.storage.scan.prune.ManifestBounds;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** The manifests of one snapshot. Each is read once, and then cached. */
public final class Manifests {
  private static final long BYTES_PER_ENTRY = 1000;
  private static final long BYTES_PER_COLUMN = 450;
  private static final int FETCHED_AT_ONCE = 32;

  private record ListKey(String identity) implements MetadataCache.Key<List<ManifestFile>> {}

  /** A manifest's entries also depend on its sequence number and on the current partition types. */
  private record EntriesKey<F>(String identity, long sequenceNumber, StructType partitionType)
      implements MetadataCache.Key<List<F>> {}

  private record BoundsKey(String identity) implements MetadataCache.Key<ManifestBounds> {}

  private record DeletesKey(List<EntriesKey<DeleteFile>> manifests)
      implements MetadataCache.Key<DeleteIndex> {}

  private final Table table;
  private final PinnedIo io;
  private final Map<Integer, PartitionSpec> specs;
  private final @Nullable Snapshot snapshot;
  private final MetadataCache cache;

  public Manifests(Table table, @Nullable Snapshot snapshot, MetadataCache cache) {
    this.table = table;
    this.io = new PinnedIo(table.io());
    this.specs = table.specs();
    this.snapshot = snapshot;
    this.cache = cache;
  }

  /** The {@code FileIO} for the files that these manifests name. */
  public PinnedIo io() {
    return io;
  }

  public boolean areThoseOf(Manifests other) {
    return (snapshot == null || other.snapshot == null)
        ? snapshot == other.snapshot
        : listLocation(snapshot).equals(other.listLocation(other.snapshot));
  }

  public List<ManifestFile> ofData() {
    return all().stream().filter(manifest -> manifest.content() == ManifestContent.DATA).toList();
  }

  public List<ManifestFile> ofDeletes() {
    return all().stream().filter(manifest -> manifest.content() != ManifestContent.DATA).toList();
  }

  private List<ManifestFile> all() {
    if (snapshot == null) {
      return List.of();
    }
    String location = listLocation(snapshot);
    return cache.get(
        new ListKey(snapshot.manifestListLocation() == null ? location : io.identityOf(location)),
        () -> read(location, () -> readList(snapshot, location)),
        manifests -> manifests.size() * BYTES_PER_ENTRY);
  }

  /** Snapshots of the first format may name their manifests without a list. */
  private String listLocation(Snapshot state) {
    String location = state.manifestListLocation();
    return location == null ? table.location() + "#" + state.snapshotId() : location;
  }

  private List<ManifestFile> readList(Snapshot state, String location) throws IOException {
    // A snapshot caches its list, but an outside file may have been overwritten: use a copy.
    Snapshot fresh =
        state.manifestListLocation() != null && io.isOutside(location)
            ? SnapshotParser.fromJson(SnapshotParser.toJson(state))
            : state;
    List<ManifestFile> manifests =
        fresh.allManifests(io).stream()
            .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())
            .toList();
    // Avro has no end marker, so a truncated list still parses.
    String total = state.summary() == null ? null : state.summary().get("total-data-files");
    if (manifests.isEmpty() && total != null && !total.equals("0")) {
      throw new IOException(location + " names no manifest");
    }
    return manifests;
  }

  public PartitionSpec spec(int specId) {
    PartitionSpec spec = specs.get(specId);
    if (spec == null) {
      throw SqlState.DAMAGED_FILE.error(
          "A manifest of %s uses the partition spec %d, which its metadata lacks.",
          table.location(), specId);
    }
    return spec;
  }

  /** The bounds of columns in each manifest, as far as the list has them. */
  public ManifestBounds bounds() {
    String location = snapshot == null ? null : snapshot.manifestListLocation();
    return location == null
        ? ManifestBounds.NONE
        : cache.get(
            new BoundsKey(io.identityOf(location)),
            () -> ManifestBounds.read(io.newInputFile(location)),
            bounds -> bounds.header().size() * BYTES_PER_ENTRY);
  }

  /**
   * Passes each manifest's files to the action, in order. Remote manifests are fetched in parallel.
   */
  public void forEachDataFiles(List<ManifestFile> some, Consumer<List<DataFile>> action) {
    forEach(some, this::dataFiles, action);
  }

  private <F> void forEach(
      List<ManifestFile> some, Function<ManifestFile, List<F>> files, Consumer<List<F>> action) {
    for (int start = 0; start < some.size(); start += FETCHED_AT_ONCE) {
      List<ManifestFile> next = some.subList(start, Math.min(some.size(), start + FETCHED_AT_ONCE));
      pin(next);
      if (next.stream().map(ManifestFile::path).anyMatch(io::isRemote)) {
        IoPool.readAll(
            true,
            next.stream().filter(manifest -> !cache.contains(keyOf(manifest))).toList(),
            files);
      }
      next.forEach(manifest -> action.accept(files.apply(manifest)));
    }
  }

  public List<DataFile> dataFiles(ManifestFile manifest) {
    return entries(manifest, () -> ManifestFiles.read(manifest, io, specs));
  }

  /** Caches a manifest's files as it is written, so that the next statement need not read it. */
  public void remember(ManifestFile manifest, List<DataFile> files) {
    entries(manifest, () -> CloseableIterable.withNoopClose(files));
  }

  /** Every delete file, also those whose data files are gone. */
  public List<DeleteFile> deleteFiles() {
    return deleteFilesIn(ofDeletes());
  }

  public List<DeleteFile> deleteFiles(ManifestFile manifest) {
    return entries(manifest, () -> ManifestFiles.readDeleteManifest(manifest, io, specs));
  }

  /** The delete files in some of {@link #ofDeletes}. */
  public List<DeleteFile> deleteFilesIn(List<ManifestFile> some) {
    List<DeleteFile> files = new ArrayList<>();
    forEach(some, this::deleteFiles, files::addAll);
    return files;
  }

  /** An index of the deletes for these data files. It may lack those of other files. */
  public DeleteIndex deletesFor(Collection<DataFile> files) {
    List<ManifestFile> near = near(files, ofDeletes());
    if (near.isEmpty()) {
      return new DeleteIndex(List.of(), specs);
    }
    pin(near);
    return cache.get(
        new DeletesKey(near.stream().map(this::<DeleteFile>keyOf).toList()),
        () -> new DeleteIndex(deleteFilesIn(near), specs),
        index -> index.size() * BYTES_PER_ENTRY);
  }

  /** Those of {@code some} that may hold a file of the same partition as one of {@code files}. */
  public List<ManifestFile> near(
      Collection<? extends ContentFile<?>> files, List<ManifestFile> some) {
    return FilePartitions.manifestsNear(files, some, specs);
  }

  /**
   * The data files at these locations. A writer asks for files that it has just scanned or written,
   * so the search begins with the cached manifests, goes on with the newest, and ends early.
   */
  public List<DataFile> dataFilesAt(Set<String> locations) {
    pin(ofData());
    Map<Boolean, List<ManifestFile>> byCached =
        ofData().stream()
            .sorted(Comparator.comparingLong(ManifestFile::sequenceNumber).reversed())
            .collect(partitioningBy(manifest -> cache.contains(keyOf(manifest))));
    List<ManifestFile> order =
        Stream.of(true, false)
            .flatMap(cached -> requireNonNull(byCached.get(cached)).stream())
            .toList();
    List<DataFile> found = new ArrayList<>();
    for (int next = 0; next < order.size() && found.size() < locations.size(); next++) {
      dataFiles(order.get(next)).stream()
          .filter(file -> locations.contains(file.location()))
          .forEach(found::add);
    }
    return found;
  }

  /** The live files that a manifest says it has; -1 if it does not say. */
  public static long fileCount(ManifestFile manifest) {
    return manifest.addedFilesCount() == null || manifest.existingFilesCount() == null
        ? -1
        : (long) manifest.addedFilesCount() + manifest.existingFilesCount();
  }

  private void pin(List<ManifestFile> some) {
    io.pin(some.stream().map(ManifestFile::path).toList());
  }

  private <F> EntriesKey<F> keyOf(ManifestFile manifest) {
    return new EntriesKey<>(
        io.identityOf(manifest.path()),
        manifest.sequenceNumber(),
        spec(manifest.partitionSpecId()).partitionType());
  }

  private <F extends ContentFile<F>> List<F> entries(
      ManifestFile manifest, Supplier<CloseableIterable<F>> open) {
    return cache.get(
        this.<F>keyOf(manifest),
        () -> read(manifest.path(), () -> readEntries(manifest, open)),
        files -> files.stream().mapToLong(Manifests::heapBytes).sum());
  }

  private static <F> List<F> readEntries(ManifestFile manifest, Supplier<CloseableIterable<F>> open)
      throws IOException {
    List<F> files = new ArrayList<>();
    try (CloseableIterable<F> entries = open.get()) {
      entries.forEach(files::add);
    }
    if (fileCount(manifest) >= 0 && fileCount(manifest) != files.size()) {
      throw new IOException("It holds " + files.size() + " of " + fileCount(manifest) + " files");
    }
    return List.copyOf(files);
  }

  private static long heapBytes(ContentFile<?> file) {
    int columns = file.valueCounts() == null ? 0 : file.valueCounts().size();
    return BYTES_PER_ENTRY + BYTES_PER_COLUMN * columns;
  }

  private static <T> T read(String location, Callable<T> reader) {
    try {
      return reader.call();
    } catch (Exception e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof AnabranchException explained) {
          throw explained;
        }
      }
      throw SqlState.DAMAGED_FILE.error(
          e, "The manifest %s is missing or damaged. Restore it from a copy.", location);
    }
  }
}
