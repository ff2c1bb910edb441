package dev.anabranch.storage.metadata;

/** What a merge does with a cell that both sides changed, in place of a conflict. */
public enum MergeRule {
  /** Applies both sides' differences. */
  SUM,
  MAX,
  MIN
}
