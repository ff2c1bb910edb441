package dev.anabranch.storage.scan.prune;

import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.source.Pruning;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Finds the manifests whose partitions overlap those of some files. A delete file applies only
 * within its partition, unless it is unpartitioned, so this narrows the delete manifests to read
 * for some data files, and the reverse.
 */
public final class FilePartitions {
  /** The types whose bounds all writers order alike. */
  private static final Set<TypeID> PLAIN_TYPES =
      Set.of(TypeID.INTEGER, TypeID.LONG, TypeID.DATE, TypeID.STRING);

  private FilePartitions() {}

  /** The manifests that may hold a file of the same partition as one of {@code files}. */
  public static List<ManifestFile> manifestsNear(
      Collection<? extends ContentFile<?>> files,
      List<ManifestFile> manifests,
      Map<Integer, PartitionSpec> specs) {
    if (files.isEmpty() || manifests.isEmpty()) {
      return List.of();
    }
    int specId = files.iterator().next().specId();
    PartitionSpec spec = specs.get(specId);
    if (spec == null || files.stream().anyMatch(file -> file.specId() != specId)) {
      return manifests;
    }
    List<NestedField> fields = spec.partitionType().fields();
    List<Pruning> conditions = new ArrayList<>();
    for (int position = 0; position < fields.size(); position++) {
      var transform = spec.fields().get(position).transform();
      if (PLAIN_TYPES.contains(fields.get(position).type().typeId())
          && !transform.isVoid()
          && !(transform instanceof UnknownTransform)) {
        conditions.add(anyValueAt(position, files));
      }
    }
    RangeFilter filter = new RangeFilter(new Pruning.And(conditions));
    return manifests.stream()
        .filter(
            manifest -> manifest.partitionSpecId() != specId || mayMatch(filter, manifest, fields))
        .toList();
  }

  private static Pruning anyValueAt(int position, Collection<? extends ContentFile<?>> files) {
    List<Object> values = new ArrayList<>();
    for (ContentFile<?> file : files) {
      Object value = file.partition().get(position, Object.class);
      if (value != null) {
        values.add(value);
      }
    }
    Pruning in = RangeFilter.sortedIn(position, values, BoundValues::ofIceberg);
    return values.size() == files.size()
        ? in
        : new Pruning.Or(List.of(in, new Pruning.IsNull(position)));
  }

  private static boolean mayMatch(
      RangeFilter filter, ManifestFile manifest, List<NestedField> fields) {
    List<ManifestFile.PartitionFieldSummary> summaries = manifest.partitions();
    return summaries == null
        || summaries.size() != fields.size()
        || filter.mayMatch(
            field ->
                ValueRange.of(summaries.get(field), IcebergTypes.toSql(fields.get(field).type())));
  }
}
