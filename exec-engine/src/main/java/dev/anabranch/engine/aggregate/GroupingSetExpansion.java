package dev.anabranch.engine.aggregate;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Transform;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Repeats each batch for each grouping set. Its input starts with the keys; its output has them
 * too, null where the set lacks them, then the set's position, then the other columns.
 */
public final class GroupingSetExpansion implements Transform {
  private final List<DataType> types;
  private final List<Set<Integer>> sets;
  private final Vector[] nulls;
  private final Vector[] setIndexes;

  public GroupingSetExpansion(List<DataType> keys, DataType indexType, List<Set<Integer>> sets) {
    this.types = Stream.concat(keys.stream(), Stream.of(indexType)).toList();
    this.sets = sets;
    this.nulls = keys.stream().map(type -> Values.single(type, null)).toArray(Vector[]::new);
    this.setIndexes = new Vector[sets.size()];
    Arrays.setAll(setIndexes, set -> Values.single(indexType, set));
  }

  /** The keys of the empty sets, each of which has a row even when the input has none. */
  public Batch seeds() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int set = 0; set < sets.size(); set++) {
      if (sets.get(set).isEmpty()) {
        List<@Nullable Object> row = new ArrayList<>(Collections.nCopies(nulls.length, null));
        row.add(set);
        rows.add(row);
      }
    }
    return Batch.of(types, rows);
  }

  @Override
  public State newState() {
    Vector[] constants = Batches.newVectors(types);
    int keyCount = nulls.length;
    return new State() {
      private Batch input = Batches.EMPTY;
      private int set;

      @Override
      public void push(Batch batch) {
        input = batch;
        set = 0;
      }

      @Override
      public @Nullable Batch poll() {
        if (set == sets.size()) {
          return null;
        }
        Vector[] columns = Arrays.copyOf(constants, input.columns().length + 1);
        for (int key = 0; key < keyCount; key++) {
          constants[key].setConstant(nulls[key], input.size());
          columns[key] = sets.get(set).contains(key) ? input.column(key) : constants[key];
        }
        constants[keyCount].setConstant(setIndexes[set++], input.size());
        System.arraycopy(
            input.columns(), keyCount, columns, keyCount + 1, columns.length - keyCount - 1);
        return new Batch(columns, input.size());
      }
    };
  }
}
