package dev.anabranch.engine.relational;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Transform;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Its input is the columns to repeat, then the collections. Its output is the former, then each
 * collection's elements, then the ordinality.
 */
public record UnnestTransform(List<DataType> repeated, List<DataType> collections, int batchRows)
    implements Transform {

  @Override
  public State newState() {
    List<DataType> types = new ArrayList<>(repeated);
    collections.forEach(type -> type.fields().forEach(field -> types.add(field.type())));
    types.add(DataType.BIGINT);
    return new Unnester(Batches.newVectors(types));
  }

  private final class Unnester implements State {
    private final Vector[] outputs;
    private final Vector[] flat = new Vector[collections.size()];
    private final int[] rows = new int[batchRows];
    private final int[] indexes = new int[batchRows];
    private final int[] elements = new int[batchRows];
    private Batch input = Batches.EMPTY;
    private int row;
    private int index;

    Unnester(Vector[] outputs) {
      this.outputs = outputs;
    }

    @Override
    public void push(Batch batch) {
      input = batch;
      Arrays.setAll(flat, i -> batch.column(repeated.size() + i).flat());
      row = 0;
      index = 0;
    }

    @Override
    public @Nullable Batch poll() {
      int count = advance();
      if (count == 0) {
        return null;
      }
      int output = 0;
      for (; output < repeated.size(); output++) {
        Vectors.gather(input.column(output), rows, count, outputs[output]);
      }
      for (Vector collection : flat) {
        for (int child = 0; child < collection.childCount(); child++) {
          gatherElements(collection, child, count, outputs[output++]);
        }
      }
      outputs[output].reset(count);
      for (int i = 0; i < count; i++) {
        outputs[output].longs()[i] = indexes[i] + 1L;
      }
      return new Batch(outputs, count);
    }

    private int advance() {
      int count = 0;
      while (row < input.size() && count < batchRows) {
        int longest = 0;
        for (Vector collection : flat) {
          longest = Math.max(longest, length(collection, row));
        }
        for (; index < longest && count < batchRows; count++) {
          rows[count] = row;
          indexes[count] = index++;
        }
        if (index == longest) {
          row++;
          index = 0;
        }
      }
      return count;
    }

    private void gatherElements(Vector collection, int child, int count, Vector target) {
      for (int i = 0; i < count; i++) {
        boolean present = indexes[i] < length(collection, rows[i]);
        elements[i] = present ? collection.starts()[rows[i]] + indexes[i] : -1;
      }
      Batches.gatherOrNull(collection.child(child), elements, count, target);
    }

    private static int length(Vector collection, int row) {
      return collection.isNull(row) ? 0 : collection.lengths()[row];
    }
  }
}
