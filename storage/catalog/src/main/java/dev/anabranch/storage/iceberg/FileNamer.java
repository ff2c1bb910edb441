package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.fileio.TableFolder;
import dev.anabranch.storage.fileio.WarehouseFiles;
import java.util.function.Consumer;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.LocationProvider;

/**
 * Names a table's new files. Each name starts with the log number at which its writer began, so a
 * vacuum can tell an abandoned file from one that may yet be committed, without trusting clocks.
 */
record FileNamer(TableFolder folder, long began, Consumer<String> onNamed)
    implements LocationProvider {
  String newMetadataLocation(String name) {
    return newLocation(folder.metadataPath(), name);
  }

  @Override
  public String newDataLocation(String name) {
    return newLocation(folder.dataPath(), name);
  }

  private String newLocation(String path, String name) {
    String named = path + "/" + WarehouseFiles.stamp(began) + name;
    onNamed.accept(named);
    return named;
  }

  /** Partition values are users' text, so they stay out of paths. Manifests hold them. */
  @Override
  public String newDataLocation(PartitionSpec spec, StructLike partition, String name) {
    return newDataLocation(name);
  }
}
