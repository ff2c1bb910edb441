package dev.anabranch.engine.sort;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.StoredRows;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.spill.SpillFile;
import dev.anabranch.storage.spill.StoredBatch;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A stable external merge sort. Runs that fit in memory are sorted and written, then merged, in
 * several passes if there are many.
 */
public final class ExternalSort implements BatchStream {
  private static final long MAX_RUN_BYTES = 256 << 20;
  private static final long RUN_BYTES_WHEN_FORCED = 16 << 10;
  private static final int MAX_MERGED_RUNS = 64;

  /**
   * A merge holds a block of each run and a copy of it. This keeps them within one run's memory.
   */
  private static final int BLOCKS_PER_RUN = 8 * MAX_MERGED_RUNS;

  private static final int MIN_BLOCK_BYTES = 2 << 10;

  private final List<DataType> types;
  private final List<SortField> fields;
  private final OperatorContext context;
  private final long runBytes;
  private final int blockRows;
  private SpillFile file;
  private BatchStream merged = () -> null;

  private ExternalSort(StoredRows rows, List<SortField> fields, OperatorContext context) {
    this.types = rows.types();
    this.fields = fields;
    this.context = context;
    this.runBytes =
        context.spill().forced()
            ? Math.max(RUN_BYTES_WHEN_FORCED, rows.bytes() / 4)
            : Math.min(MAX_RUN_BYTES, context.workingBytes());
    long blockBytes = Math.max(MIN_BLOCK_BYTES, runBytes / BLOCKS_PER_RUN);
    long rowBytes = rows.bytes() / Math.max(1, rows.rows()) + 1;
    this.blockRows = (int) Math.min(context.batchRows(), blockBytes / rowBytes + 1);
    this.file = context.spill().newFile(types);
  }

  /** Reads all of {@code rows} before it returns, so the caller may then free them. */
  public static BatchStream sort(StoredRows rows, List<SortField> fields, OperatorContext context) {
    ExternalSort sort = new ExternalSort(rows, fields, context);
    List<StoredRows> runs = sort.sortRuns(rows);
    while (runs.size() > MAX_MERGED_RUNS) {
      runs = sort.mergeRuns(runs);
    }
    sort.merged = new RunMerger(runs, sort.types, fields, context.batchRows(), context);
    return sort;
  }

  private List<StoredRows> sortRuns(StoredRows rows) {
    int extra = RadixSorter.bytesPerRow(types, fields);
    List<StoredRows> shares = rows.split(StoredBatch::bytes, rows.bytes() / context.threads() + 1);
    return inParallel(
        shares,
        share -> {
          List<StoredRows> runs = new ArrayList<>();
          for (StoredRows remaining = share; !remaining.batches().isEmpty(); ) {
            try (Reservation reservation = context.memory().reservation("a sort")) {
              StoredRows run = remaining.reserveFirst(reservation, extra, runBytes, context);
              remaining = remaining.after(run);
              Batch all = run.concat(context.serial());
              int[] order = RadixSorter.sort(all, fields, context.serial());
              runs.add(write(Batches.slices(all.columns(), order, 0, order.length, blockRows)));
            }
          }
          return runs;
        });
  }

  private List<StoredRows> mergeRuns(List<StoredRows> runs) {
    List<List<StoredRows>> groups = new ArrayList<>();
    for (int from = 0; from < runs.size(); from += MAX_MERGED_RUNS) {
      groups.add(runs.subList(from, Math.min(runs.size(), from + MAX_MERGED_RUNS)));
    }
    SpillFile read = file;
    file = context.spill().newFile(types);
    try (read) {
      return inParallel(
          groups, group -> List.of(write(new RunMerger(group, types, fields, blockRows, context))));
    }
  }

  private <T> List<StoredRows> inParallel(List<T> inputs, Function<T, List<StoredRows>> work) {
    List<List<StoredRows>> runs = new ArrayList<>(Collections.nCopies(inputs.size(), List.of()));
    context.parallel(inputs.size(), task -> runs.set(task, work.apply(inputs.get(task))));
    return runs.stream().flatMap(List::stream).toList();
  }

  private StoredRows write(BatchStream sorted) {
    List<StoredBatch> written = new ArrayList<>();
    try (sorted) {
      for (Batch batch = sorted.next(); batch != null; batch = sorted.next()) {
        written.add(context.spill(file, batch));
      }
    }
    return new StoredRows(types, written);
  }

  @Override
  public @Nullable Batch next() {
    return merged.next();
  }

  @Override
  public void close() {
    merged.close();
    file.close();
  }
}
