package dev.anabranch.database.merge.table;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the merge of counters needs from the two sides' commits.
 *
 * @param computed for each column that different commits on both sides computed from its own value,
 *     what those commits wrote on each side
 * @param repeated what the commits that both sides applied wrote; null if there are none
 */
public record ColumnHistory(Map<Integer, List<Writes>> computed, @Nullable Writes repeated) {
  public static final ColumnHistory NONE = new ColumnHistory(Map.of(), null);

  /** Costly to ask for, and empty if the rows are not known, as after a vacuum. */
  public interface Writes {
    Optional<WriteSet> get();
  }

  /** Whether no commit that both sides applied can have written to the table. */
  boolean repeatsNothing() {
    return repeated == null
        || repeated.get().filter(writes -> writes.spans().isEmpty()).isPresent();
  }
}
