package dev.anabranch.storage.snapshot;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.snapshot.ManifestEntry.Status;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFile.PartitionFieldSummary;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.StructType;

/**
 * Derives a snapshot's manifests from its parent's. Manifests that lose a file, and small ones once
 * there are many, are rewritten together with the new files. The rest are reused unread.
 */
final class ManifestRewrite {
  private static final int MAX_SMALL_MANIFESTS = 24;

  /** What the files of one manifest have in common. */
  private record Kind(ManifestContent content, int specId) {
    static Kind of(ManifestFile manifest) {
      return new Kind(manifest.content(), manifest.partitionSpecId());
    }

    static Kind of(ContentFile<?> file) {
      return new Kind(
          file instanceof DataFile ? ManifestContent.DATA : ManifestContent.DELETES, file.specId());
    }
  }

  private final TableMetadata base;
  private final ManifestWriter writer;
  private final List<ContentFile<?>> added;
  private final Map<String, ContentFile<?>> removed;
  private final Map<Kind, List<ManifestEntry>> unwritten = new LinkedHashMap<>();

  ManifestRewrite(
      TableMetadata base,
      ManifestWriter writer,
      List<ContentFile<?>> added,
      Map<String, ContentFile<?>> removed) {
    this.base = base;
    this.writer = writer;
    this.added = added;
    this.removed = removed;
  }

  static boolean canMerge(List<ManifestFile> manifests) {
    return countSmall(manifests).values().stream().anyMatch(count -> count > 1);
  }

  /** Whether the ranges of the first partition field overlap between any two data manifests. */
  static boolean overlap(List<ManifestFile> manifests, PartitionSpec spec) {
    if (spec.isUnpartitioned()) {
      return false;
    }
    Type type = spec.partitionType().fields().get(0).type();
    Comparator<ByteBuffer> order =
        Comparator.comparing(
            bound -> Conversions.<Object>fromByteBuffer(type, bound),
            Comparators.<Object>forType(type.asPrimitiveType()));
    List<PartitionFieldSummary> ranges =
        manifests.stream()
            .filter(
                manifest -> Kind.of(manifest).equals(new Kind(ManifestContent.DATA, spec.specId())))
            .filter(manifest -> liveFiles(manifest) > 0 && manifest.partitions() != null)
            .map(manifest -> manifest.partitions().get(0))
            .filter(range -> range.lowerBound() != null && range.upperBound() != null)
            .sorted(
                Comparator.comparing(PartitionFieldSummary::lowerBound, order)
                    .thenComparing(PartitionFieldSummary::upperBound, order))
            .toList();
    return IntStream.range(1, ranges.size())
        .anyMatch(
            i -> order.compare(ranges.get(i).lowerBound(), ranges.get(i - 1).upperBound()) < 0);
  }

  /** Older files come first, so that a plain scan tends to return rows as they were inserted. */
  List<ManifestFile> apply(List<ManifestFile> before, boolean mergeAllSmall, boolean rewriteAll) {
    Map<String, Integer> removals = new HashMap<>();
    removed.values().forEach(file -> removals.merge(file.manifestLocation(), 1, Integer::sum));
    Map<Kind, Long> small = countSmall(before);
    List<ManifestFile> after = new ArrayList<>();
    long mostSmall = mergeAllSmall ? 1 : mostSmallManifests();
    int found = 0;
    for (ManifestFile manifest : before) {
      int losses = removals.getOrDefault(manifest.path(), 0);
      long alike = isSmall(manifest) ? small.getOrDefault(Kind.of(manifest), 0L) : 0;
      if (losses == liveFiles(manifest)) {
        found += losses;
      } else if (losses > 0 || rewriteAll || alike > mostSmall) {
        found += carryOver(manifest);
      } else {
        after.add(manifest);
      }
    }
    if (found != removed.size()) {
      throw SqlState.INTERNAL.error(
          "Only %d of the %d files to remove are in the table.", found, removed.size());
    }
    long sequence = writer.sequenceNumber();
    added.forEach(file -> addEntry(Status.ADDED, file, sequence, sequence));
    for (ContentFile<?> file : removed.values()) {
      long dataSequence = requireNonNullElse(file.dataSequenceNumber(), 0L);
      addEntry(
          Status.DELETED,
          file,
          dataSequence,
          requireNonNullElse(file.fileSequenceNumber(), dataSequence));
    }
    unwritten.forEach(
        (kind, entries) ->
            after.addAll(writer.write(kind.content(), base.spec(kind.specId()), entries)));
    return List.copyOf(after);
  }

  private long mostSmallManifests() {
    String count = base.properties().get(TableProperties.MANIFEST_MIN_MERGE_COUNT);
    // The snapshot adds one more.
    return base.propertyAsBoolean(TableProperties.MANIFEST_MERGE_ENABLED, true)
        ? Math.max(0, NumberUtils.toInt(count, MAX_SMALL_MANIFESTS + 2) - 2)
        : Long.MAX_VALUE;
  }

  /** Queues the manifest's remaining files for rewriting, and returns how many it loses. */
  private int carryOver(ManifestFile manifest) {
    Kind kind = Kind.of(manifest);
    List<ManifestEntry> entries =
        ManifestEntry.readLive(manifest, partitionType(kind), writer.operations().io());
    int live = entries.size();
    entries.removeIf(entry -> removed.containsKey(entry.location()));
    unwritten.computeIfAbsent(kind, unused -> new ArrayList<>()).addAll(entries);
    return live - entries.size();
  }

  private void addEntry(Status status, ContentFile<?> file, long dataSequence, long fileSequence) {
    Kind kind = Kind.of(file);
    unwritten
        .computeIfAbsent(kind, unused -> new ArrayList<>())
        .add(
            new ManifestEntry(
                status,
                writer.snapshotId(),
                dataSequence,
                fileSequence,
                ManifestEntry.describe(file, partitionType(kind))));
  }

  private StructType partitionType(Kind kind) {
    return base.spec(kind.specId()).partitionType();
  }

  private static Map<Kind, Long> countSmall(List<ManifestFile> manifests) {
    return manifests.stream()
        .filter(ManifestRewrite::isSmall)
        .collect(groupingBy(Kind::of, counting()));
  }

  private static boolean isSmall(ManifestFile manifest) {
    long live = liveFiles(manifest);
    return live > 0 && live < ManifestWriter.MAX_ENTRIES / 2;
  }

  private static long liveFiles(ManifestFile manifest) {
    return (long) manifest.addedFilesCount() + manifest.existingFilesCount();
  }
}
