package dev.anabranch.database.system;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.access.TableState;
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
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;

/** The rows of {@code table_files}, {@code table_partitions} and {@code table_manifests}. */
public final class FileTables {
  private FileTables() {}

  /** Data files and delete files. */
  public static RowSource files(TableState state) {
    return new Listing<ContentFile<?>>("table_files")
        .text("content", ContentFile::content)
        .text("file_path", ContentFile::location)
        .text("file_format", ContentFile::format)
        .column("spec_id", DataType.INT, ContentFile::specId)
        .text("partition", file -> partitionOf(file, state.table()))
        .column("record_count", DataType.BIGINT, ContentFile::recordCount)
        .column("file_size_in_bytes", DataType.BIGINT, ContentFile::fileSizeInBytes)
        .column("sequence_number", DataType.BIGINT, ContentFile::dataSequenceNumber)
        .of(liveFiles(state));
  }

  public static RowSource partitions(TableState state) {
    Map<String, List<ContentFile<?>>> groups =
        liveFiles(state).stream()
            .collect(
                Collectors.groupingBy(
                    file -> partitionOf(file, state.table()) + "/" + file.specId(),
                    TreeMap::new,
                    Collectors.toList()));
    return new Listing<List<ContentFile<?>>>("table_partitions")
        .text("partition", files -> partitionOf(files.get(0), state.table()))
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

  public static RowSource manifests(TableState state) {
    return new Listing<ManifestFile>("table_manifests")
        .text("content", ManifestFile::content)
        .text("path", ManifestFile::path)
        .column("length", DataType.BIGINT, ManifestFile::length)
        .column("partition_spec_id", DataType.INT, ManifestFile::partitionSpecId)
        .column("added_snapshot_id", DataType.BIGINT, ManifestFile::snapshotId)
        .column("added_data_files_count", DataType.INT, ManifestFile::addedFilesCount)
        .column("existing_data_files_count", DataType.INT, ManifestFile::existingFilesCount)
        .column("deleted_data_files_count", DataType.INT, ManifestFile::deletedFilesCount)
        .of(manifestsOf(state));
  }

  private static List<ManifestFile> manifestsOf(TableState state) {
    return state.snapshot() == null ? List.of() : state.snapshot().allManifests(state.table().io());
  }

  private static List<ContentFile<?>> liveFiles(TableState state) {
    Table table = state.table();
    List<ContentFile<?>> files = new ArrayList<>();
    for (ManifestFile manifest : manifestsOf(state)) {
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

  /** As in {@code day=2024-01-02/region=north}. */
  private static String partitionOf(ContentFile<?> file, Table table) {
    String path =
        requireNonNull(table.specs().get(file.specId())).partitionToPath(file.partition());
    return URLDecoder.decode(path, StandardCharsets.UTF_8);
  }

  private static long sum(
      List<ContentFile<?>> files, FileContent content, ToLongFunction<ContentFile<?>> measure) {
    return files.stream().filter(file -> file.content() == content).mapToLong(measure).sum();
  }
}
