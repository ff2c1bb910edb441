package dev.anabranch.storage.iceberg;

import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.LocationProvider;

/**
 * Names a table's new files. Each name starts with the log number at which its writer began, which
 * tells an abandoned file from one that is still on its way, with no clock.
 */
record TableFiles(String location, long began) implements LocationProvider {
  String newMetadataLocation(String name) {
    return location + "/metadata/" + began + "-" + name;
  }

  @Override
  public String newDataLocation(String name) {
    return location + "/data/" + began + "-" + name;
  }

  /** Partition values are users' text, so they stay out of paths. Manifests hold them. */
  @Override
  public String newDataLocation(PartitionSpec spec, StructLike partition, String name) {
    return newDataLocation(name);
  }
}
