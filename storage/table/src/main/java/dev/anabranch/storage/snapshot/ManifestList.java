package dev.anabranch.storage.snapshot;

import dev.anabranch.storage.scan.prune.ManifestBounds;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.GenericManifestFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Writes a snapshot's version 2 manifest list. */
final class ManifestList {
  static final AvroFormat FORMAT =
      new AvroFormat(
          "manifest_file",
          AvroFormat.struct(
              ManifestFile.PATH,
              ManifestFile.LENGTH,
              ManifestFile.SPEC_ID,
              ManifestFile.MANIFEST_CONTENT.asRequired(),
              ManifestFile.SEQUENCE_NUMBER.asRequired(),
              ManifestFile.MIN_SEQUENCE_NUMBER.asRequired(),
              ManifestFile.SNAPSHOT_ID,
              ManifestFile.ADDED_FILES_COUNT.asRequired(),
              ManifestFile.EXISTING_FILES_COUNT.asRequired(),
              ManifestFile.DELETED_FILES_COUNT.asRequired(),
              ManifestFile.ADDED_ROWS_COUNT.asRequired(),
              ManifestFile.EXISTING_ROWS_COUNT.asRequired(),
              ManifestFile.DELETED_ROWS_COUNT.asRequired(),
              Types.NestedField.optional(
                  ManifestFile.PARTITION_SUMMARIES.fieldId(),
                  ManifestFile.PARTITION_SUMMARIES.name(),
                  Types.ListType.ofRequired(
                      ManifestFile.PARTITION_SUMMARIES_ELEMENT_ID,
                      AvroFormat.struct(
                          ManifestFile.PARTITION_SUMMARY_TYPE
                              .fields()
                              .toArray(Types.NestedField[]::new)))),
              ManifestFile.KEY_METADATA));

  /** The position of the three file counts. The three row counts follow them. */
  static final int FIRST_COUNT = 7;

  static final int PARTITIONS = 13;

  private ManifestList() {}

  /** Returns the file's location. */
  static String write(
      ManifestWriter snapshot,
      @Nullable Long parentId,
      List<ManifestFile> manifests,
      ManifestBounds bounds) {
    return FORMAT
        .write(
            snapshot.operations(),
            "snap-"
                + snapshot.markOf(
                    files ->
                        manifests.stream().map(ManifestFile::path).allMatch(files::isKnownLocal)),
            Map.of(
                "format-version", "2",
                "snapshot-id", String.valueOf(snapshot.snapshotId()),
                "parent-snapshot-id", String.valueOf(parentId),
                "sequence-number", String.valueOf(snapshot.sequenceNumber())),
            bounds.header(),
            manifests.stream().map(ManifestList::toRow).toList())
        .location();
  }

  private static StructLike toRow(ManifestFile manifest) {
    Tuple row = new Tuple(fieldsOf(manifest));
    if (manifest.partitions() != null) {
      row.set(PARTITIONS, manifest.partitions().stream().map(ManifestList::toRow).toList());
    }
    return row;
  }

  /** Iceberg's own class, so that it equals the same manifest read from a list. */
  static GenericManifestFile manifestOf(@Nullable Object... fields) {
    GenericManifestFile manifest = new GenericManifestFile(FORMAT.schema());
    for (int position = 0; position < fields.length; position++) {
      manifest.set(position, fields[position]);
    }
    return manifest;
  }

  static @Nullable Object[] fieldsOf(ManifestFile manifest) {
    return new @Nullable Object[] {
      manifest.path(),
      manifest.length(),
      manifest.partitionSpecId(),
      manifest.content().id(),
      manifest.sequenceNumber(),
      manifest.minSequenceNumber(),
      manifest.snapshotId(),
      manifest.addedFilesCount(),
      manifest.existingFilesCount(),
      manifest.deletedFilesCount(),
      manifest.addedRowsCount(),
      manifest.existingRowsCount(),
      manifest.deletedRowsCount(),
      manifest.partitions(),
      manifest.keyMetadata()
    };
  }

  private static StructLike toRow(ManifestFile.PartitionFieldSummary field) {
    return new Tuple(
        field.containsNull(), field.containsNaN(), field.lowerBound(), field.upperBound());
  }
}
