package dev.anabranch.database.modify;

import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.write.Compaction;
import dev.anabranch.storage.write.FileWrite;
import dev.anabranch.storage.write.Rewrites;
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

  /** {@code OPTIMIZE TABLE}. It does nothing if there is no tail, and no file to rewrite. */
  public static Outcome optimize(VersionedTable table, QueryContext context) {
    // Whether this makes a commit must not depend on whether a flush came first.
    table.adoptFlush();
    Rewrites.settle(table, WritePlans.resources(context));
    TableSource source = TableRows.source(table, context);
    List<List<LiveFile>> groups = Compaction.untidyFiles(table, source, Rewrites.orderOf(table));
    List<DeleteFile> deletes = source.manifests().deleteFiles();
    try (FileWrite write =
        new FileWrite(table, Rewrites.orderOf(table), WritePlans.resources(context))) {
      for (List<LiveFile> group : groups) {
        WritePlans.write(TableRows.scan(table, source.only(group)), table, write.rows(), context);
        group.forEach(write::remove);
      }
      deletes.forEach(write::remove);
      write.regroupManifests();
      int newFiles = write.commitRewrite().size();
      write.keep();
      return new Outcome(groups.stream().mapToInt(List::size).sum(), deletes.size(), newFiles);
    }
  }
}
