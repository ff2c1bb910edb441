package dev.anabranch.storage.commit;

import dev.anabranch.storage.metadata.TableEntry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The content of a commit that is not written yet.
 *
 * @param merged the second parent, for a merge
 * @param picked the commit that is cherry-picked
 * @param reverted the commit that is reverted
 * @param onlyReplacedChecksSkipped whether the source has replaced each check that was skipped. A
 *     protected branch allows no other skipping.
 * @param squash whether logs hide the second parent
 */
public record CommitDraft(
    CatalogState state,
    String message,
    @Nullable Commit merged,
    @Nullable Hash picked,
    @Nullable Hash reverted,
    boolean checksSkipped,
    boolean onlyReplacedChecksSkipped,
    boolean squash) {

  public CommitDraft(
      CatalogState state,
      String message,
      @Nullable Commit merged,
      @Nullable Hash picked,
      @Nullable Hash reverted,
      boolean checksSkipped) {
    this(state, message, merged, picked, reverted, checksSkipped, false, false);
  }

  public static CommitDraft of(CatalogState state, String message) {
    return new CommitDraft(state, message, null, null, null, false);
  }

  /** Whether it is a merge, a cherry-pick or a revert, which run the checks. */
  public boolean isMerge() {
    return merged != null || picked != null || reverted != null;
  }

  /** Whether all that it does to {@code head} is to move tables' rows to other files. */
  public boolean onlyMovesRowsOf(CatalogState head) {
    List<TableChange> changes = state.changes();
    return changes.stream().allMatch(change -> change.kind() == TableChange.Kind.REWRITE)
        && head.diff(state).stream()
            .allMatch(
                difference ->
                    difference.before() instanceof TableEntry before
                        && difference.after() instanceof TableEntry after
                        && before.equalsButForHandle(after)
                        && changes.stream().anyMatch(change -> change.table().equals(after.id())));
  }
}
