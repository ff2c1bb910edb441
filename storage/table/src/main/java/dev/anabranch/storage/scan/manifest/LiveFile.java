package dev.anabranch.storage.scan.manifest;

import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;

/** A data file of a snapshot, with its statistics, and the delete files that may apply to it. */
public record LiveFile(DataFile file, List<DeleteFile> deletes) {}
