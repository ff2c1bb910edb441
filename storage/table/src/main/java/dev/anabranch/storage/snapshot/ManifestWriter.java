package dev.anabranch.storage.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.partitioningBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.fileio.MovedFiles;
import dev.anabranch.storage.fileio.WarehouseIo;
import dev.anabranch.storage.memory.HeapCache;
import dev.anabranch.storage.memory.HeapCache.Weighed;
import dev.anabranch.storage.scan.prune.ManifestBounds;
import dev.anabranch.storage.snapshot.ManifestEntry.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.iceberg.GenericManifestFile;
import org.apache.iceberg.GenericPartitionFieldSummary;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFile.PartitionFieldSummary;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.util.NaNUtil;

/**
 * Writes the manifests of one new snapshot.
 *
 * @param bounds receives the column bounds of the manifests that it writes
 */
record ManifestWriter(
    TableOperations operations, long snapshotId, long sequenceNumber, List<ManifestBounds> bounds) {
  /** Few enough that a manifest is cheap to rewrite, and that most can be pruned. */
  static final int MAX_ENTRIES = 256;

  private static final long FORMAT_BYTES = 32 << 10;
  private static final HeapCache<StructType, AvroFormat> FORMATS = new HeapCache<>("manifests");

  /** With many entries, the deleted ones get their own manifests, which the next snapshot drops. */
  List<ManifestFile> write(
      ManifestContent content, PartitionSpec spec, List<ManifestEntry> entries) {
    return entries.stream()
        .collect(
            partitioningBy(
                entry -> entries.size() > MAX_ENTRIES && entry.status() == Status.DELETED))
        .values()
        .stream()
        .flatMap(alike -> writeRanges(content, spec, alike).stream())
        .toList();
  }

  /** Where the entries need several manifests, each gets a range of partitions. */
  private List<ManifestFile> writeRanges(
      ManifestContent content, PartitionSpec spec, List<ManifestEntry> entries) {
    List<ManifestEntry> ordered = new ArrayList<>(entries);
    int parts = (entries.size() + MAX_ENTRIES - 1) / MAX_ENTRIES;
    if (parts > 1) {
      ordered.sort(
          Comparator.comparing(
              ManifestEntry::partition, Comparators.forType(spec.partitionType())));
    }
    List<ManifestFile> manifests = new ArrayList<>();
    for (long part = 0; part < parts; part++) {
      int from = (int) (part * entries.size() / parts);
      int to = (int) ((part + 1) * entries.size() / parts);
      List<ManifestEntry> range = ordered.subList(from, to);
      ManifestFile manifest = writeOne(content, spec, range);
      manifests.add(manifest);
      if (content == ManifestContent.DATA && ManifestBounds.areKeptFor(manifest)) {
        List<Metrics> live =
            range.stream()
                .filter(entry -> entry.status() != Status.DELETED)
                .map(ManifestEntry::metrics)
                .toList();
        bounds.add(ManifestBounds.of(manifest, operations.current().schema(), live));
      }
    }
    return manifests;
  }

  private ManifestFile writeOne(
      ManifestContent content, PartitionSpec spec, List<ManifestEntry> entries) {
    Map<String, String> metadata =
        Map.of(
            "format-version", "2",
            "content", content.name().toLowerCase(Locale.ROOT),
            "schema", SchemaParser.toJson(spec.schema()),
            "schema-id", String.valueOf(spec.schema().schemaId()),
            "partition-spec", fieldsAsJson(spec),
            "partition-spec-id", String.valueOf(spec.specId()));
    AvroFormat.Written file =
        FORMATS
            .get(
                spec.partitionType(),
                partition ->
                    new Weighed<>(
                        new AvroFormat("manifest_entry", ManifestEntry.type(partition)),
                        FORMAT_BYTES))
            .write(
                operations,
                "m-"
                    + markOf(
                        files ->
                            entries.stream()
                                .map(ManifestEntry::location)
                                .noneMatch(files::isMoved)),
                metadata,
                Map.of(),
                entries.stream().map(ManifestEntry::toRow).toList());

    long minSequence = sequenceNumber;
    for (ManifestEntry entry : entries) {
      if (entry.status() != Status.DELETED) {
        minSequence = Math.min(minSequence, entry.dataSequence());
      }
    }
    List<PartitionFieldSummary> partitions = new ArrayList<>();
    spec.partitionType()
        .fields()
        .forEach(field -> partitions.add(summarize(entries, partitions.size(), field.type())));
    GenericManifestFile uncounted =
        ManifestList.manifestOf(
            file.location(),
            file.length(),
            spec.specId(),
            content.id(),
            sequenceNumber,
            minSequence,
            snapshotId);
    uncounted.set(ManifestList.PARTITIONS, partitions);
    return new ManifestCounts(entries).applyTo(uncounted);
  }

  /** What a name says of a file that leads to no moved one, so that serving it needs no read. */
  String markOf(Predicate<MovedFiles> isLocal) {
    return operations.io() instanceof WarehouseIo io && isLocal.test(new MovedFiles(io))
        ? MovedFiles.ONE_ROOT
        : "";
  }

  private static String fieldsAsJson(PartitionSpec spec) {
    // Not through JsonUtil: in anabranch-spark.jar, Iceberg has another Jackson than ours.
    byte[] json = PartitionSpecParser.toJson(spec).getBytes(UTF_8);
    return Json.read(json, JsonNode.class, "a partition spec").get("fields").toString();
  }

  private static PartitionFieldSummary summarize(
      List<ManifestEntry> entries, int position, Type type) {
    Comparator<Object> order = Comparators.forType(type.asPrimitiveType());
    boolean hasNull = false;
    boolean hasNan = false;
    Object min = null;
    Object max = null;
    for (ManifestEntry entry : entries) {
      Object value = entry.partition().get(position, Object.class);
      if (value == null) {
        hasNull = true;
      } else if (NaNUtil.isNaN(value)) {
        hasNan = true;
      } else {
        min = min == null || order.compare(value, min) < 0 ? value : min;
        max = max == null || order.compare(value, max) > 0 ? value : max;
      }
    }
    return new GenericPartitionFieldSummary(
        hasNull, hasNan, Conversions.toByteBuffer(type, min), Conversions.toByteBuffer(type, max));
  }
}
