package dev.anabranch.database.merge.shape;

import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.type.Names;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;

/**
 * Detects a field id that the two sides gave to different columns or partition fields. That can
 * happen when other engines choose their own ids, on Nessie or in two clones, and would otherwise
 * be merged as a rename.
 */
public final class IdClashes {
  private IdClashes() {}

  public static void check(VersionedTable ours, VersionedTable theirs) {
    Map<Integer, Set<String>> theirNames = namesEverGiven(theirs);
    namesEverGiven(ours)
        .forEach(
            (id, names) -> {
              String here = ours.schema().findColumnName(id);
              String there = theirs.schema().findColumnName(id);
              if (here != null
                  && there != null
                  && Collections.disjoint(names, theirNames.getOrDefault(id, Set.of()))) {
                throw new Conflict(
                    "the columns '%s' and '%s' were given the same field id, %d"
                        .formatted(here, there, id));
              }
            });
    Map<Integer, String> theirTransforms = transforms(theirs);
    transforms(ours)
        .forEach(
            (id, transform) -> {
              if (!theirTransforms.getOrDefault(id, transform).equals(transform)) {
                throw new Conflict("two partition fields were given the same id, " + id);
              }
            });
  }

  private static Map<Integer, Set<String>> namesEverGiven(VersionedTable table) {
    Map<Integer, Set<String>> names = new HashMap<>();
    for (Schema schema : table.schemas().values()) {
      TypeUtil.indexById(schema.asStruct())
          .forEach(
              (id, field) ->
                  names.computeIfAbsent(id, any -> new HashSet<>()).add(Names.fold(field.name())));
    }
    return names;
  }

  /**
   * Each partition field's transform and source column, by id. Old specs count too, since their
   * files remain. Void transforms are skipped: Iceberg's format 1 uses them for dropped fields.
   */
  private static Map<Integer, String> transforms(VersionedTable table) {
    Map<Integer, String> transforms = new HashMap<>();
    for (PartitionSpec spec : table.specs().values()) {
      for (PartitionField field : spec.fields()) {
        if (!field.transform().isVoid()) {
          transforms.put(field.fieldId(), field.transform() + " " + field.sourceId());
        }
      }
    }
    return transforms;
  }
}
