package dev.anabranch.compiler.validate.query;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * The expressions of a {@code SELECT}, with every name resolved and every star and alias expanded.
 * A key that named or numbered an item of the select list is that item's very node.
 */
public record ValidatedSelect(
    List<Item> items,
    @Nullable SqlNode where,
    GroupBy groupBy,
    @Nullable SqlNode having,
    @Nullable SqlNode qualify,
    List<SqlNode> distinctOn,
    List<SortItem> order) {
  public record Item(String label, SqlNode value) {}

  /** The position of the item that a key stands for, or -1. */
  public int positionOf(SqlNode key) {
    for (int i = 0; i < items.size(); i++) {
      if (items.get(i).value() == key) {
        return i;
      }
    }
    return -1;
  }
}
