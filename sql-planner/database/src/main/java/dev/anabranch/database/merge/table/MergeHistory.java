package dev.anabranch.database.merge.table;

import java.util.function.Supplier;

/** What the two sides' commits did to one table. Each answer is costly, and seldom needed. */
public record MergeHistory(Supplier<RowHistory> rows, Supplier<ColumnHistory> columns) {
  /** For sides that are known to have written different rows. */
  public static final MergeHistory NONE =
      new MergeHistory(() -> RowHistory.NONE, () -> ColumnHistory.NONE);
}
