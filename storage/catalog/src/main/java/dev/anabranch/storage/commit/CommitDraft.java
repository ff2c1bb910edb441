package dev.anabranch.storage.commit;

import org.jspecify.annotations.Nullable;

/**
 * The content of a commit that is not written yet.
 *
 * @param merged the second parent, for a merge
 * @param picked the commit that is cherry-picked
 * @param reverted the commit that is reverted
 * @param squash whether logs hide the second parent
 */
public record CommitDraft(
    CatalogState state,
    String message,
    @Nullable Commit merged,
    @Nullable Hash picked,
    @Nullable Hash reverted,
    boolean checksSkipped,
    boolean squash) {
  public CommitDraft(
      CatalogState state,
      String message,
      @Nullable Commit merged,
      @Nullable Hash picked,
      @Nullable Hash reverted,
      boolean checksSkipped) {
    this(state, message, merged, picked, reverted, checksSkipped, false);
  }

  public static CommitDraft of(CatalogState state, String message) {
    return new CommitDraft(state, message, null, null, null, false);
  }
}
