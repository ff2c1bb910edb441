package dev.anabranch.storage.commit;

import org.jspecify.annotations.Nullable;

/**
 * What a branch's next commit is to hold.
 *
 * @param merged its second parent
 */
public record CommitDraft(
    CatalogState state,
    String message,
    @Nullable Commit merged,
    @Nullable Hash picked,
    @Nullable Hash reverted,
    boolean checksSkipped) {

  public static CommitDraft of(CatalogState state, String message) {
    return new CommitDraft(state, message, null, null, null, false);
  }
}
