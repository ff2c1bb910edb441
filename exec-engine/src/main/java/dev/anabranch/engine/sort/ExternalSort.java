package dev.anabranch.engine.sort;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Source;
import dev.anabranch.engine.operator.StoredRows;
import dev.anabranch.engine.spill.SpillFile;
import dev.anabranch.engine.spill.StoredBatch;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;

/** Sorts rows that are on disk: runs that fit in memory are sorted and written, then merged. */
final class ExternalSort {
  private static final long MAX_RUN_BYTES = 256 << 20;
  private static final long RUN_BYTES_WHEN_FORCED = 16 << 10;

  private final List<DataType> types;
  private final List<SortField> fields;
  private final OperatorContext context;

  ExternalSort(List<DataType> types, List<SortField> fields, OperatorContext context) {
    this.types = types;
    this.fields = fields;
    this.context = context;
  }

  Flow sort(StoredRows rows) {
    long runBytes =
        context.spill().forced()
            ? Math.max(RUN_BYTES_WHEN_FORCED, rows.bytes() / 4)
            : Math.min(MAX_RUN_BYTES, context.memory().limit() / 4 / context.threads());
    List<StoredRows> unsorted = rows.split(ExternalSort::bytesToSort, runBytes);
    SpillFile file = context.spill().newFile(types);
    StoredRows[] runs = new StoredRows[unsorted.size()];
    context.parallel(runs.length, run -> runs[run] = sortRun(unsorted.get(run), file));
    return Flow.of(Source.of(1, morsel -> new RunMerger(List.of(runs), types, fields, context)))
        .onClose(file::close);
  }

  private static long bytesToSort(StoredBatch batch) {
    return 2 * batch.bytes() + (long) RadixSorter.BYTES_PER_ROW * batch.rows();
  }

  private StoredRows sortRun(StoredRows rows, SpillFile file) {
    OperatorContext serial = context.serial(context.bindings());
    try (Reservation reservation = context.memory().reservation("a sort")) {
      reservation.resize(rows.batches().stream().mapToLong(ExternalSort::bytesToSort).sum());
      Batch all = rows.concat(serial);
      int[] order = RadixSorter.sort(all, fields, serial);
      // The merge holds a block of every run, so a block is a small part of its run.
      int blockRows = Math.min(context.batchRows(), Math.max(16, order.length / 64));
      BatchStream sorted = Batches.slices(all.columns(), order, 0, order.length, blockRows);
      List<StoredBatch> written = new ArrayList<>();
      for (Batch batch = sorted.next(); batch != null; batch = sorted.next()) {
        written.add(context.spill(file, batch));
      }
      return new StoredRows(types, written);
    }
  }
}
