package dev.anabranch.database.modify.direct;

import dev.anabranch.database.modify.RowExpression;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * {@code INSERT ... VALUES}.
 *
 * @param rows for each listed row, the value of each of the table's columns
 */
record ValuesInsert(List<List<RowExpression>> rows, @Override Set<Integer> generated)
    implements DirectPlan {

  /** Appends the rows of some executions, in order. It computes a column of them at a time. */
  void appendTo(Vector[] columns, RowExpression.Input executions) {
    int count = executions.size();
    boolean inOrder = rows.size() == 1 || count == 1;
    for (int column = 0; column < columns.length; column++) {
      Vector byRow = inOrder ? columns[column] : new Vector(columns[column].type());
      for (List<RowExpression> row : rows) {
        row.get(column).appendTo(byRow, executions);
      }
      if (!inOrder) {
        int[] order = new int[byRow.size()];
        Arrays.setAll(order, i -> i % rows.size() * count + i / rows.size());
        Vectors.append(byRow, order, order.length, columns[column]);
      }
    }
  }
}
