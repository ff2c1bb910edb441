package dev.anabranch.database.modify;

import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.write.Compaction;
import dev.anabranch.storage.write.TableWrite;
import java.util.List;
import org.apache.iceberg.DeleteFile;

/**
 * Compaction: rewrites a table's rows into larger files, in a separate snapshot that changes no
 * row.
 */
public final class Compactor {
  private Compactor() {}

  /**
   * What a compaction did.
   *
   * @param rewrittenFiles the data files that it replaced
   */
  public record Outcome(int rewrittenFiles, int removedDeleteFiles, int newFiles) {}

  /** {@code OPTIMIZE TABLE}. It does nothing if no file needs rewriting. */
  public static Outcome optimize(VersionedTable table, QueryContext context) {
    TableSource source = TableRows.source(table, context);
    List<List<LiveFile>> groups = Compaction.untidyFiles(table, source, WritePlans.order(table));
    List<DeleteFile> deletes = source.manifests().deleteFiles();
    try (TableWrite write = WritePlans.open(table, context)) {
      for (List<LiveFile> group : groups) {
        WritePlans.write(TableRows.scan(table, source.only(group)), table, write, context);
        group.forEach(write::remove);
      }
      deletes.forEach(write::remove);
      write.regroupManifests();
      int newFiles = write.commitRewrite().size();
      write.keep();
      return new Outcome(groups.stream().mapToInt(List::size).sum(), deletes.size(), newFiles);
    }
  }

  static void compactIfDue(VersionedTable table, QueryContext context) {
    // Tables of attached catalogs are never compacted automatically: that is up to their owner.
    if (!table.isVersioned() || !Compaction.isFoldDue(table)) {
      return;
    }
    TableSource source = TableRows.source(table, context);
    List<List<LiveFile>> groups = Compaction.tinyFiles(table, source);
    if (groups.isEmpty()) {
      return;
    }
    List<LiveFile> files = groups.stream().flatMap(List::stream).toList();
    try (TableWrite write = WritePlans.open(table, context)) {
      WritePlans.run(
          WritePlans.sorted(TableRows.scan(table, source.only(files)), table),
          write.rows(),
          true,
          context);
      files.forEach(write::remove);
      write.commitRewrite();
      write.keep();
    }
  }
}
