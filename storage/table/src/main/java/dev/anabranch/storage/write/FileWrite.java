package dev.anabranch.storage.write;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.parquet.write.WriteOptions;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.scan.delete.DeletedRows;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.snapshot.FileChanges;
import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.spill.SpillSpace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.util.ContentFileUtil;
import org.roaringbitmap.RoaringBitmap;

/**
 * One change to a table's files, from the first file to the snapshot. Closing it deletes all that
 * it wrote, unless it was {@linkplain #keep kept}.
 */
public final class FileWrite implements AutoCloseable {
  private final VersionedTable table;
  private final WriteResources resources;
  private final NewFiles newFiles;
  private final DataFileSink rows;
  private final FileChanges changes = new FileChanges();
  private final List<String> metadataFiles = new ArrayList<>();
  private boolean adopts;
  private boolean kept;

  /**
   * Writes nothing yet. The table must have no tail by the time of the commit.
   *
   * @param order the sort order recorded for the new files. If it is sorted, the rows must arrive
   *     in that order, through one writer.
   */
  public FileWrite(VersionedTable table, SortOrder order, WriteResources resources) {
    this.table = table;
    this.resources = resources;
    this.newFiles = new NewFiles(table);
    this.rows =
        new DataFileSink(
            table.name(),
            table,
            order,
            resources.memory(),
            SpillSpace.of(resources.settings()),
            resources.encoders());
  }

  /** Takes new rows, in the table's current schema. */
  public RowSink rows() {
    return rows;
  }

  /** Removes a data file, and the delete files that apply only to it. */
  public void remove(LiveFile file) {
    changes.remove(file.file());
    removeOwnDeletes(file);
  }

  /** Puts a copy of these rows, in their order, in the place of a data file. */
  void replace(LiveFile file, RoaringBitmap rows) {
    remove(file);
    if (!rows.isEmpty()) {
      DataFile copy =
          FileCopy.write(table, table, file.file(), rows, resources).inPlaceOf(file.file(), table);
      newFiles.addBeside(copy.location());
      changes.add(copy);
    }
  }

  public void remove(DeleteFile file) {
    changes.remove(file);
  }

  /**
   * Adds a file of another version of the table, with deletes. Its spec id must be this table's.
   */
  public void add(DataFile file, RoaringBitmap deleted) {
    if (deleted.getLongCardinality() < file.recordCount()) {
      adopts = true;
      changes.add(file);
      addDeletes(file, deleted);
    }
  }

  /**
   * Makes the change one snapshot of the table, and returns the data files that it wrote.
   *
   * @param deleted positions to delete, by data file
   */
  public List<DataFile> commit(Map<String, RoaringBitmap> deleted) {
    List<DataFile> written = finishFiles(deleted);
    changes.commit(table).ifPresent(snapshot -> noteCommit(snapshot, written));
    return written;
  }

  /** See {@link FileChanges#label}. */
  public void label(Map<String, String> entries) {
    changes.label(entries);
  }

  /** Also sorts the table's files into manifests by partition, if they are not yet. */
  public void regroupManifests() {
    changes.regroupManifests();
  }

  /** As {@link #commit}, for a change that leaves the table's rows as they were. */
  public List<DataFile> commitRewrite() {
    List<DataFile> written = finishFiles(Map.of());
    changes.commitRewrite(table).ifPresent(snapshot -> noteCommit(snapshot, written));
    return written;
  }

  /** Stops {@link #close} from deleting the files, since a commit may now refer to them. */
  public void keep() {
    kept = true;
  }

  private List<DataFile> finishFiles(Map<String, RoaringBitmap> deleted) {
    List<DataFile> written = rows.finish();
    written.forEach(changes::add);
    Map<String, RoaringBitmap> pending = new HashMap<>(deleted);
    if (!pending.isEmpty()) {
      TableSource before = resources.read(table);
      List<LiveFile> files = before.filesAt(pending.keySet());
      try (DeletedRows earlier = before.deletedRows(files, resources.memory())) {
        for (LiveFile file : files) {
          RoaringBitmap positions = pending.remove(file.file().location());
          if (positions != null) {
            delete(file, RoaringBitmap.or(positions, earlier.of(file)));
          }
        }
      }
    }
    if (!pending.isEmpty()) {
      throw SqlState.INTERNAL.error("%s has no files %s.", table.name(), pending.keySet());
    }
    return written;
  }

  private void delete(LiveFile file, RoaringBitmap positions) {

    if (positions.getLongCardinality() == file.file().recordCount()) {
      remove(file);
    } else {
      removeOwnDeletes(file);
      addDeletes(file.file(), positions);
    }
  }

  private void addDeletes(DataFile file, RoaringBitmap positions) {
    if (!positions.isEmpty()) {
      changes.add(
          PositionDeleteWriter.write(
              newFiles,
              WriteOptions.ofDeletes(table.properties()),
              file,
              requireNonNull(table.specs().get(file.specId())),
              positions.getIntIterator()));
    }
  }

  private void removeOwnDeletes(LiveFile file) {
    file.deletes().stream().filter(ContentFileUtil::isFileScoped).forEach(changes::remove);
  }

  private void noteCommit(Snapshot snapshot, List<DataFile> written) {
    metadataFiles.add(snapshot.manifestListLocation());
    for (ManifestFile manifest : snapshot.allManifests(table.io())) {
      if (manifest.snapshotId() == snapshot.snapshotId()) {
        metadataFiles.add(manifest.path());
        if (holdsOnly(manifest, written)) {
          List<DataFile> files = new ArrayList<>();
          written.forEach(
              file -> files.add(new CommittedFile(file, manifest, (long) files.size())));
          resources.read(table).manifests().remember(manifest, files);
        }
      }
    }
  }

  private boolean holdsOnly(ManifestFile manifest, List<DataFile> written) {
    return !adopts
        && manifest.content() == ManifestContent.DATA
        && manifest.partitionSpecId() == table.spec().specId()
        && !manifest.hasExistingFiles()
        && manifest.addedFilesCount() == written.size();
  }

  @Override
  public void close() {
    if (!kept) {
      rows.discard();
      newFiles.discard();
      metadataFiles.forEach(location -> NewFile.delete(table.io(), location));
    }
  }
}
