package dev.anabranch.storage.snapshot;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.scan.prune.ManifestBounds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * The data and delete files that one snapshot adds to a table and removes from it.
 *
 * <p>Nothing here validates against other writers or retries: the table object is private to one
 * statement, and conflicts are detected when the branch is committed to.
 */
public final class FileChanges {
  private static final int FORMAT_VERSION = 2;
  private static final List<String> TOTALS =
      List.of(
          "records",
          "files-size",
          "data-files",
          "delete-files",
          "position-deletes",
          "equality-deletes");

  private final List<ContentFile<?>> added = new ArrayList<>();
  private final Map<String, ContentFile<?>> removed = new LinkedHashMap<>();
  private Map<String, String> labels = Map.of();
  private boolean regroups;

  public void add(ContentFile<?> file) {
    added.add(file);
  }

  /** The file must have been read from the table's current manifests. */
  public void remove(ContentFile<?> file) {
    removed.put(file.location(), file);
  }

  /** Makes a rewrite also sort all files into manifests by their partitions. */
  public void regroupManifests() {
    regroups = true;
  }

  /** Adds entries to the summary. With any, {@link #commit} makes a snapshot of no change too. */
  public void label(Map<String, String> entries) {
    labels = entries;
  }

  public boolean isEmpty() {
    return added.isEmpty() && removed.isEmpty();
  }

  /** Commits a change of rows, unless there is none. */
  public Optional<Snapshot> commit(Table table) {
    if (isEmpty() && labels.isEmpty()) {
      return Optional.empty();
    }
    boolean addsRows = added.stream().anyMatch(DataFile.class::isInstance);
    boolean removesRows =
        !removed.isEmpty() || added.stream().anyMatch(DeleteFile.class::isInstance);
    String operation =
        !addsRows
            ? DataOperations.DELETE
            : removesRows ? DataOperations.OVERWRITE : DataOperations.APPEND;
    return Optional.of(commit(table, operation));
  }

  /**
   * Commits a change of files that keeps the rows, and merges small manifests, if either is needed.
   */
  public Optional<Snapshot> commitRewrite(Table table) {
    List<ManifestFile> manifests = manifestsOf(table);
    if (!isEmpty()
        || ManifestRewrite.canMerge(manifests)
        || (regroups && ManifestRewrite.overlap(manifests, table.spec()))) {
      return Optional.of(commit(table, DataOperations.REPLACE));
    }
    return Optional.empty();
  }

  private Snapshot commit(Table table, String operation) {
    TableOperations operations = ((HasTableOperations) table).operations();
    TableMetadata base = operations.current();
    if (base.formatVersion() != FORMAT_VERSION) {
      throw SqlState.NOT_SUPPORTED.error(
          "Writing to %s is not supported: it has Iceberg format %d, not %d.",
          table.name(), base.formatVersion(), FORMAT_VERSION);
    }
    Snapshot parent = base.currentSnapshot();
    ManifestWriter writer =
        new ManifestWriter(
            operations,
            operations.newSnapshotId(),
            base.nextSequenceNumber(),
            new ArrayList<>(List.of(boundsOf(parent, operations.io()))));
    List<ManifestFile> manifests =
        new ManifestRewrite(base, writer, added, removed)
            .apply(
                manifestsOf(table),
                operation.equals(DataOperations.REPLACE),
                regroups && base.spec().isPartitioned());
    ManifestBounds bounds = ManifestBounds.gather(manifests, writer.bounds());
    Long parentId = parent == null ? null : parent.snapshotId();
    Snapshot snapshot =
        new WrittenSnapshot(
            writer.sequenceNumber(),
            writer.snapshotId(),
            parentId,
            // Iceberg rejects a history that runs backwards, as another host's clock could make it.
            Math.max(System.currentTimeMillis(), base.lastUpdatedMillis()),
            operation,
            summary(base),
            base.currentSchemaId(),
            ManifestList.write(writer, parentId, manifests, bounds),
            manifests,
            bounds);
    operations.commit(
        base,
        TableMetadata.buildFrom(base).setBranchSnapshot(snapshot, SnapshotRef.MAIN_BRANCH).build());
    return snapshot;
  }

  private static List<ManifestFile> manifestsOf(Table table) {
    Snapshot current = table.currentSnapshot();
    if (current == null) {
      return List.of();
    }
    Map<Integer, PartitionSpec> specs = table.specs();
    return current.allManifests(table.io()).stream()
        .map(
            manifest ->
                ManifestCounts.complete(
                    manifest, requireNonNull(specs.get(manifest.partitionSpecId())), table.io()))
        .toList();
  }

  private static ManifestBounds boundsOf(@Nullable Snapshot snapshot, FileIO io) {
    if (snapshot instanceof WrittenSnapshot written) {
      return written.bounds();
    }
    return snapshot == null
            || snapshot.manifestListLocation() == null
            || snapshot.dataManifests(io).stream().noneMatch(ManifestBounds::areKeptFor)
        ? ManifestBounds.NONE
        : ManifestBounds.read(io.newInputFile(snapshot.manifestListLocation()));
  }

  private Map<String, String> summary(TableMetadata base) {
    SnapshotSummary.Builder builder = SnapshotSummary.builder();
    builder.setPartitionSummaryLimit(
        NumberUtils.toInt(base.properties().get(TableProperties.WRITE_PARTITION_SUMMARY_LIMIT)));
    for (ContentFile<?> file : added) {
      if (file instanceof DataFile data) {
        builder.addedFile(base.spec(file.specId()), data);
      } else {
        builder.addedFile(base.spec(file.specId()), (DeleteFile) file);
      }
    }
    removed.values().forEach(file -> builder.deletedFile(base.spec(file.specId()), file));
    Map<String, String> summary = new HashMap<>(builder.build());
    summary.putAll(labels);
    Snapshot parent = base.currentSnapshot();
    for (String unit : TOTALS) {
      String before =
          parent == null
              ? "0"
              : parent.summary() == null ? null : parent.summary().get("total-" + unit);
      if (before != null) {
        long total =
            Long.parseLong(before)
                + count(summary, "added-" + unit)
                - count(summary, "deleted-" + unit)
                - count(summary, "removed-" + unit);
        summary.put("total-" + unit, Long.toString(total));
      }
    }
    return Map.copyOf(summary);
  }

  private static long count(Map<String, String> summary, String key) {
    return Long.parseLong(summary.getOrDefault(key, "0"));
  }
}
