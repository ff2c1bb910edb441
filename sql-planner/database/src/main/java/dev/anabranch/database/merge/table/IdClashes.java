package dev.anabranch.database.merge.table;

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
 * Finds an id that means two things on the two sides, as it can where other engines number their
 * own fields. Against the base, such a pair can look like a rename.
 */
final class IdClashes {
  private IdClashes() {}

  static void check(VersionedTable ours, VersionedTable theirs) {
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

  /** Former specs count too, since files keep theirs. Format 1 made a dropped field void. */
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
