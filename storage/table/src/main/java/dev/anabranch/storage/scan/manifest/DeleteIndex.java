package dev.anabranch.storage.scan.manifest;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PartitionMap;
import org.jspecify.annotations.Nullable;

/** Finds the delete files that apply to a data file, by the rules of Iceberg's specification. */
public final class DeleteIndex {
  private final Map<String, List<DeleteFile>> byDataFile = new HashMap<>();
  private final PartitionMap<List<DeleteFile>> byPartition;
  private final List<DeleteFile> everywhere = new ArrayList<>();
  private final int size;

  DeleteIndex(List<DeleteFile> deletes, Map<Integer, PartitionSpec> specs) {
    this.byPartition = PartitionMap.create(specs);
    this.size = deletes.size();
    for (DeleteFile delete : deletes) {
      String dataFile = ContentFileUtil.referencedDataFileLocation(delete);
      PartitionSpec spec = specs.get(delete.specId());
      if (dataFile != null) {
        byDataFile.computeIfAbsent(dataFile, key -> new ArrayList<>()).add(delete);
      } else if (isEquality(delete) && spec != null && spec.isUnpartitioned()) {
        everywhere.add(delete);
      } else {
        byPartition
            .computeIfAbsent(delete.specId(), delete.partition(), ArrayList::new)
            .add(delete);
      }
    }
  }

  int size() {
    return size;
  }

  public LiveFile resolve(DataFile file) {
    if (size == 0) {
      return new LiveFile(file, List.of());
    }
    List<DeleteFile> deletes = new ArrayList<>();
    addLater(byDataFile.get(file.location()), file, deletes);
    addLater(byPartition.get(file.specId(), file.partition()), file, deletes);
    addLater(everywhere, file, deletes);
    if (deletes.stream().anyMatch(ContentFileUtil::isDV)) {
      // A deletion vector holds all positions that were deleted before it.
      deletes.removeIf(delete -> !isEquality(delete) && !ContentFileUtil.isDV(delete));
    }
    return new LiveFile(file, List.copyOf(deletes));
  }

  private static void addLater(
      @Nullable List<DeleteFile> candidates, DataFile file, List<DeleteFile> deletes) {
    for (DeleteFile delete : candidates == null ? List.<DeleteFile>of() : candidates) {
      if (sequenceNumber(delete) >= sequenceNumber(file) + (isEquality(delete) ? 1 : 0)) {
        deletes.add(delete);
      }
    }
  }

  public static boolean isEquality(DeleteFile delete) {
    return delete.content() == FileContent.EQUALITY_DELETES;
  }

  public static long sequenceNumber(ContentFile<?> file) {
    return file.dataSequenceNumber() == null ? 0 : file.dataSequenceNumber();
  }
}
