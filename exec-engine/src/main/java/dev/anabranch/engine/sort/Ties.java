package dev.anabranch.engine.sort;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.List;

/** Follows sorted rows from batch to batch, and finds where the values of some fields change. */
public final class Ties {
  private final List<SortField> fields;
  private final Vector[] lastRow;
  private boolean started;

  public Ties(List<DataType> types, List<SortField> fields) {
    this.fields = fields;
    this.lastRow = Batches.newVectors(types);
  }

  /** Lists and counts the rows of the next batch that do not tie with the row before them. */
  public int findStarts(Batch batch, int[] starts) {
    Vector[] columns = batch.columns();
    starts[0] = 0;
    int count = started && SortField.compare(fields, lastRow, 0, columns, 0) == 0 ? 0 : 1;
    for (int row = 1; row < batch.size(); row++) {
      starts[count] = row;
      count += SortField.compare(fields, columns, row - 1, columns, row) == 0 ? 0 : 1;
    }
    started = true;
    Batches.clear(lastRow);
    Batches.append(columns, new int[] {batch.size() - 1}, 1, lastRow);
    return count;
  }
}
