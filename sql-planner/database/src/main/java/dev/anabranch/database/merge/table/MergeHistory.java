package dev.anabranch.database.merge.table;

import java.util.function.Supplier;

/** What the two sides' commits did to one table. Each answer is costly, and seldom needed. */
public record MergeHistory(Supplier<RowHistory> rows, Supplier<ColumnHistory> columns) {
  /** For sides that are known to have written different rows. */
  public static final MergeHistory NONE =
      new MergeHistory(() -> RowHistory.NONE, () -> ColumnHistory.NONE);

  /** With the sides exchanged. */
  public MergeHistory swapped() {
    return new MergeHistory(
        () -> {
          RowHistory known = rows.get();
          return new RowHistory(
              /* ours= */ known.theirs(),
              /* theirs= */ known.ours(),
              known.repeats(),
              known.mayShareRows());
        },
        columns);
  }
}
