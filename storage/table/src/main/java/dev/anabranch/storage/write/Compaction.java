package dev.anabranch.storage.write;

import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.scan.manifest.Manifests;
import dev.anabranch.storage.source.Pruning;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.StructLikeMap;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the files to compact, in groups that are each rewritten together. <i>Folding</i> is the
 * automatic compaction of tiny files after a write, and the rest serves {@code OPTIMIZE TABLE}.
 */
public final class Compaction {
  /** The table property that turns the folding of tiny files off. */
  private static final String FOLD_ENABLED = "anabranch.fold-tiny-files";

  private static final int SNAPSHOTS_BETWEEN_FOLDS = 16;
  private static final int MAX_SCANNED_FILES = 2048;
  private static final int MIN_FOLDED_FILES = 6;
  private static final long TINY_FILE_BYTES = 256 << 10;
  private static final long MAX_FOLDED_BYTES = 4 << 20;
  private static final long ROWS_ALWAYS_FOLDED = 512;

  private Compaction() {}

  /** A flush mixes all kinds of statements, so the mode of any one of them counts for all. */
  static boolean copiesOnWrite(Table table) {
    for (String key :
        List.of(
            TableProperties.DELETE_MODE, TableProperties.UPDATE_MODE, TableProperties.MERGE_MODE)) {
      if ("copy-on-write".equalsIgnoreCase(table.properties().get(key))) {
        return true;
      }
    }
    return false;
  }

  /** Only every sixteenth snapshot looks for tiny files, which keeps the average write cheap. */
  static boolean isFoldDue(Table table, @Nullable Snapshot before) {
    Snapshot snapshot = table.currentSnapshot();
    return snapshot != null
        && snapshot.sequenceNumber() / SNAPSHOTS_BETWEEN_FOLDS
            > (before == null ? 0 : before.sequenceNumber()) / SNAPSHOTS_BETWEEN_FOLDS
        && PropertyUtil.propertyAsBoolean(table.properties(), FOLD_ENABLED, true);
  }

  /**
   * The groups of tiny files to fold, size-tiered as in an LSM tree. A file joins a group only if
   * it has at most twice the group's rows, so each row is rewritten a logarithmic number of times.
   */
  static List<List<LiveFile>> tinyFiles(Table table, TableSource source) {
    List<LiveFile> tiny =
        newestFiles(source.manifests()).stream()
            .filter(file -> hasCurrentSpec(table, file) && bytes(file) < TINY_FILE_BYTES)
            .toList();
    List<List<LiveFile>> groups = new ArrayList<>();
    long budget = MAX_FOLDED_BYTES;
    for (List<LiveFile> partition : byPartition(table, tiny)) {
      partition.sort(Comparator.comparingLong(file -> file.file().recordCount()));
      List<LiveFile> group = new ArrayList<>();
      long rows = 0;
      long bytes = 0;
      for (LiveFile file : partition) {
        boolean outweighs =
            !group.isEmpty() && file.file().recordCount() > Math.max(ROWS_ALWAYS_FOLDED, 2 * rows);
        if (outweighs || bytes + bytes(file) > budget) {
          break;
        }
        group.add(file);
        rows += file.file().recordCount();
        bytes += bytes(file);
      }
      if (group.size() >= MIN_FOLDED_FILES) {
        group.sort(Comparator.comparingLong(file -> file.file().dataSequenceNumber()));
        groups.add(group);
        budget -= bytes;
      }
    }
    return groups;
  }

  private static List<LiveFile> newestFiles(Manifests manifests) {
    List<ManifestFile> newestFirst = new ArrayList<>(manifests.ofData());
    newestFirst.sort(Comparator.comparingLong(ManifestFile::sequenceNumber).reversed());
    List<DataFile> files = new ArrayList<>();
    for (int i = 0; i < newestFirst.size() && files.size() < MAX_SCANNED_FILES; i++) {
      files.addAll(manifests.dataFiles(newestFirst.get(i)));
    }
    return files.stream().map(manifests.deletesFor(files)::resolve).toList();
  }

  /**
   * The files with deletes, an old spec or another sort order, and each partition's small files.
   */
  public static List<List<LiveFile>> untidyFiles(Table table, TableSource source, SortOrder order) {
    List<LiveFile> all = source.files(Pruning.KEEP_ALL);
    long smallBytes = PartitionFiles.targetBytes(table) / 4 * 3;
    List<LiveFile> candidates =
        all.stream()
            .filter(file -> bytes(file) < smallBytes || mustRewrite(table, file, order))
            .toList();
    if (!all.stream().allMatch(file -> hasCurrentSpec(table, file))) {
      // The rows of an older spec can end up in any partition.
      return List.of(candidates);
    }
    return byPartition(table, candidates).stream()
        .filter(group -> group.size() > 1 || mustRewrite(table, group.get(0), order))
        .toList();
  }

  private static boolean mustRewrite(Table table, LiveFile file, SortOrder order) {
    return !file.deletes().isEmpty()
        || !hasCurrentSpec(table, file)
        || (order.isSorted()
            && !Integer.valueOf(order.orderId()).equals(file.file().sortOrderId()));
  }

  private static boolean hasCurrentSpec(Table table, LiveFile file) {
    return file.file().specId() == table.spec().specId();
  }

  private static long bytes(LiveFile file) {
    return file.file().fileSizeInBytes();
  }

  private static Collection<List<LiveFile>> byPartition(Table table, List<LiveFile> files) {
    Map<StructLike, List<LiveFile>> groups = StructLikeMap.create(table.spec().partitionType());
    for (LiveFile file : files) {
      groups.computeIfAbsent(file.file().partition(), unused -> new ArrayList<>()).add(file);
    }
    return groups.values();
  }
}
