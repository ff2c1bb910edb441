package dev.anabranch.storage.nessie;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.DiffResponse.DiffEntry;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.MergeBehavior;
import org.projectnessie.model.MergeKeyBehavior;
import org.projectnessie.model.Operation;

/**
 * The changes of one Nessie commit. A key that is both deleted and put gets a new content id.
 *
 * @param target the keys' contents at the branch's head
 * @param source their contents in the commit that is merged
 */
record Edits(
    Map<ContentKey, Content> puts,
    Set<ContentKey> deletes,
    Map<ContentKey, Content> target,
    Map<ContentKey, Content> source) {

  List<Operation> asOperations() {
    List<Operation> operations = new ArrayList<>();
    deletes.forEach(key -> operations.add(Operation.Delete.of(key)));
    puts.forEach((key, content) -> operations.add(Operation.Put.of(key, content)));
    // Nessie wants an operation even of a commit that changes only a view or a check.
    return operations.isEmpty()
        ? List.of(Operation.Unchanged.of(ContentKey.of("anabranch")))
        : operations;
  }

  /**
   * Per-key instructions that make Nessie's merge produce these edits; empty if none can. Only a
   * merge gives a Nessie commit two parents.
   */
  Optional<List<MergeKeyBehavior>> asMerge() {
    List<MergeKeyBehavior> keys = new ArrayList<>();
    for (ContentKey key : outcome().keySet()) {
      Content wanted = puts.get(key);
      Content ours = target.get(key);
      Content theirs = source.get(key);
      if (describe(wanted).equals(describe(theirs))) {
        keys.add(MergeKeyBehavior.of(key, MergeBehavior.FORCE));
      } else if (wanted != null && hasIdOf(ours, wanted) && hasIdOf(theirs, wanted)) {
        keys.add(MergeKeyBehavior.of(key, MergeBehavior.NORMAL, ours, wanted));
      } else {
        return Optional.empty();
      }
    }
    return keys.isEmpty() ? Optional.empty() : Optional.of(keys);
  }

  boolean amountTo(List<DiffEntry> changes) {
    Map<ContentKey, String> made = new HashMap<>();
    changes.forEach(change -> made.put(change.getKey(), describe(change.getTo())));
    return made.equals(outcome());
  }

  private Map<ContentKey, String> outcome() {
    Map<ContentKey, String> outcome = new HashMap<>();
    deletes.forEach(key -> outcome.put(key, describe(null)));
    puts.forEach((key, content) -> outcome.put(key, describe(content)));
    return outcome;
  }

  private static boolean hasIdOf(@Nullable Content content, Content other) {
    return content != null && content.getId().equals(other.getId());
  }

  private static String describe(@Nullable Content content) {
    if (content instanceof IcebergTable table) {
      return table.getMetadataLocation();
    }
    return content == null ? "" : content.getType().name();
  }
}
