package dev.anabranch.engine.sort;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.StoredRows;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A k-way merge of sorted runs that works on blocks, with no heap of rows. The smallest of the
 * loaded blocks' last rows is a bound that no unread row precedes, so all loaded rows up to it can
 * be sorted and returned. With the blocks [1 4 7] and [2 5 9], that is 1 2 4 5 7, and 9 waits.
 */
final class RunMerger implements BatchStream {
  private static final class Run {
    final BatchStream blocks;
    Batch block = Batches.EMPTY;
    int position;

    Run(BatchStream blocks) {
      this.blocks = blocks;
    }

    boolean load() {
      if (position == block.size()) {
        block = Objects.requireNonNullElse(blocks.next(), Batches.EMPTY);
        position = 0;
      }
      return block.size() > 0;
    }
  }

  private final List<Run> runs = new ArrayList<>();
  private final List<SortField> fields;
  private final OperatorContext context;
  private final Reservation reservation;
  private final Vector[] taken;
  private final int batchRows;
  private BatchStream ready = () -> null;

  RunMerger(
      List<StoredRows> sorted,
      List<DataType> types,
      List<SortField> fields,
      int batchRows,
      OperatorContext context) {
    this.batchRows = batchRows;
    sorted.forEach(run -> runs.add(new Run(run.stream())));
    this.fields = fields;
    this.context = context.serial();
    this.reservation = context.memory().reservation("merging a sort");
    this.taken = Batches.newVectors(types);
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = ready.next();
    if (batch != null) {
      return batch;
    }
    context.check();
    runs.removeIf(run -> !run.load());
    if (runs.isEmpty()) {
      return null;
    }
    Batch round = takeRound();
    reservation.resize(
        round.retainedBytes() + runs.stream().mapToLong(run -> run.block.retainedBytes()).sum());
    int[] order = RadixSorter.sort(round, fields, context);
    ready = Batches.slices(taken, order, 0, order.length, batchRows);
    return ready.next();
  }

  private Batch takeRound() {
    int earliest = 0;
    for (int i = 1; i < runs.size(); i++) {
      Batch block = runs.get(i).block;
      if (compareWithLast(block, block.size() - 1, runs.get(earliest).block) < 0) {
        earliest = i;
      }
    }
    Batch bound = runs.get(earliest).block;
    Batches.clear(taken);
    int count = 0;
    for (int i = 0; i < runs.size(); i++) {
      Run run = runs.get(i);
      // For stability, later runs keep rows equal to the bound: its run may have more of them.
      int stopAt = i <= earliest ? 1 : 0;
      int end =
          SortField.firstWhere(
              run.position,
              run.block.size(),
              row -> compareWithLast(run.block, row, bound) >= stopAt);
      int[] rows = Batches.range(run.position, end - run.position);
      Batches.append(run.block.columns(), rows, rows.length, taken);
      count += rows.length;
      run.position = end;
    }
    return new Batch(taken, count);
  }

  private int compareWithLast(Batch block, int row, Batch other) {
    return SortField.compare(fields, block.columns(), row, other.columns(), other.size() - 1);
  }

  @Override
  public void close() {
    reservation.close();
  }
}
