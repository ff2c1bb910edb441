package dev.anabranch.database.system;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/**
 * The rows of {@code table_files}, {@code table_partitions} and {@code table_manifests}.
 *
 * @param snapshot holds all the rows, with no tail; null if the table was never written
 * @param isTemporary whether a file was written just for this listing, and so has no path to show
 */
public record FileTables(Table table, @Nullable Snapshot snapshot, Predicate<String> isTemporary) {
  /** Data files and delete files. */
  public RowSource files() {
    return new Listing<ContentFile<?>>("table_files")
        .text("content", ContentFile::content)
        .text("file_path", file -> pathOf(file.location()))
        .text("file_format", ContentFile::format)
        .column("spec_id", DataType.INT, ContentFile::specId)
        .text("partition", this::partitionOf)
        .column("record_count", DataType.BIGINT, ContentFile::recordCount)
        .column("file_size_in_bytes", DataType.BIGINT, ContentFile::fileSizeInBytes)
        .column("sequence_number", DataType.BIGINT, ContentFile::dataSequenceNumber)
        .of(liveFiles());
  }

  public RowSource partitions() {
    Map<String, List<ContentFile<?>>> groups =
        liveFiles().stream()
            .collect(
                Collectors.groupingBy(
                    file -> partitionOf(file) + "/" + file.specId(),
                    TreeMap::new,
                    Collectors.toList()));
    return new Listing<List<ContentFile<?>>>("table_partitions")
        .text("partition", files -> partitionOf(files.get(0)))
        .column("spec_id", DataType.INT, files -> files.get(0).specId())
        .column(
            "record_count",
            DataType.BIGINT,
            files -> sum(files, FileContent.DATA, ContentFile::recordCount))
        .column("file_count", DataType.BIGINT, files -> sum(files, FileContent.DATA, file -> 1))
        .column(
            "total_data_file_size_in_bytes",
            DataType.BIGINT,
            files -> sum(files, FileContent.DATA, ContentFile::fileSizeInBytes))
        .column(
            "position_delete_record_count",
            DataType.BIGINT,
            files -> sum(files, FileContent.POSITION_DELETES, ContentFile::recordCount))
        .column(
            "position_delete_file_count",
            DataType.BIGINT,
            files -> sum(files, FileContent.POSITION_DELETES, file -> 1))
        .of(List.copyOf(groups.values()));
  }

  public RowSource manifests() {
    return new Listing<ManifestFile>("table_manifests")
        .text("content", ManifestFile::content)
        .text("path", manifest -> pathOf(manifest.path()))
        .column("length", DataType.BIGINT, ManifestFile::length)
        .column("partition_spec_id", DataType.INT, ManifestFile::partitionSpecId)
        .column("added_snapshot_id", DataType.BIGINT, ManifestFile::snapshotId)
        .column("added_data_files_count", DataType.INT, ManifestFile::addedFilesCount)
        .column("existing_data_files_count", DataType.INT, ManifestFile::existingFilesCount)
        .column("deleted_data_files_count", DataType.INT, ManifestFile::deletedFilesCount)
        .of(manifestsOf());
  }

  private List<ManifestFile> manifestsOf() {
    return snapshot == null ? List.of() : snapshot.allManifests(table.io());
  }

  private List<ContentFile<?>> liveFiles() {
    List<ContentFile<?>> files = new ArrayList<>();
    for (ManifestFile manifest : manifestsOf()) {
      try (CloseableIterable<? extends ContentFile<?>> entries =
          manifest.content() == ManifestContent.DATA
              ? ManifestFiles.read(manifest, table.io(), table.specs())
              : ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
        entries.forEach(file -> files.add((ContentFile<?>) file.copyWithoutStats()));
      } catch (IOException e) {
        throw SqlState.IO_ERROR.error(e, "Cannot read the manifest %s.", manifest.path());
      }
    }
    return files;
  }

  private @Nullable String pathOf(String location) {
    return isTemporary.test(location) ? null : location;
  }

  /** As in {@code day=2024-01-02/region=north}. */
  private String partitionOf(ContentFile<?> file) {
    String path =
        requireNonNull(table.specs().get(file.specId())).partitionToPath(file.partition());
    return URLDecoder.decode(path, StandardCharsets.UTF_8);
  }

  private static long sum(
      List<ContentFile<?>> files, FileContent content, ToLongFunction<ContentFile<?>> measure) {
    return files.stream().filter(file -> file.content() == content).mapToLong(measure).sum();
  }
}
