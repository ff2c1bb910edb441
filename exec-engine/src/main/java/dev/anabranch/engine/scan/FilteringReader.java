package dev.anabranch.engine.scan;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Source;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Late materialization: applies filters one by one, and decodes each column only when it is needed,
 * for the rows still left.
 */
final class FilteringReader implements Source.Reader {
  private static final int MAX_BATCHES_PER_ORDER = 32;
  private static final int MAX_REORDERED_FILTERS = 64;

  private final Scan.Reader reader;
  private final int outputCount;
  private final List<ScanFilter> asWritten;
  private final Supplier<Pruning> cutoffs;
  private final Runnable onClose;

  /** For each column, the last filter that reads it; past all of them for an output. */
  private final int[] lastUse;

  /** The columns decoded so far, cut to the rows that are left. */
  private final @Nullable Vector[] current;

  /** Two vectors for each column, since a gather cannot write where it reads. */
  private final @Nullable Vector[][] buffers;

  private List<ScanFilter> filters;
  private long batches;
  private int[] rows = {};
  private int[] survivors = {};
  private int[] passed = {};

  FilteringReader(
      Scan.Reader reader,
      int columnCount,
      int outputCount,
      List<ScanFilter> filters,
      Supplier<Pruning> cutoffs,
      Runnable onClose) {
    this.cutoffs = cutoffs;
    this.reader = reader;
    this.outputCount = outputCount;
    this.asWritten = filters;
    this.filters = filters;
    this.onClose = onClose;
    this.current = new Vector[columnCount];
    this.buffers = new Vector[][] {new Vector[columnCount], new Vector[columnCount]};
    this.lastUse = new int[columnCount];
    findLastUses();
  }

  private void findLastUses() {
    for (int step = 0; step < filters.size(); step++) {
      for (int column : filters.get(step).columns) {
        lastUse[column] = step;
      }
    }
    Arrays.fill(lastUse, 0, outputCount, filters.size());
  }

  @Override
  public void open(int morsel) {
    Pruning latest = cutoffs.get();
    if (latest != Pruning.KEEP_ALL) {
      reader.narrow(latest);
    }
    reader.open(morsel);
  }

  @Override
  public @Nullable Batch next() {
    int count = reader.advance();
    if (count == 0) {
      return null;
    }
    if (isDueForReordering()) {
      filters = FilterOrder.of(asWritten);
      findLastUses();
    }
    batches++;
    Arrays.fill(current, null);
    rows = Vectors.allRows(count);
    for (int step = 0; step < filters.size() && count > 0; step++) {
      if (!filters.get(step).skipsBatch()) {
        count = apply(step, count);
      }
    }
    return count == 0
        ? Batches.EMPTY
        : new Batch(read(Vectors.allRows(outputCount), outputCount, count), count);
  }

  private boolean isDueForReordering() {
    return filters.size() > 1
        && filters.size() <= MAX_REORDERED_FILTERS
        && batches > 0
        && (Long.bitCount(batches) == 1 || batches % MAX_BATCHES_PER_ORDER == 0);
  }

  private int apply(int step, int count) {
    ScanFilter filter = filters.get(step);
    passed = Batches.room(passed, count);
    int kept = filter.apply(read(filter.columns, filter.columns.length, count), count, passed);
    if (kept == count || kept == 0) {
      return kept;
    }
    survivors = Batches.room(survivors, kept);
    for (int i = 0; i < kept; i++) {
      survivors[i] = rows[passed[i]];
    }
    rows = survivors;
    for (int column = 0; column < current.length; column++) {
      Vector whole = current[column];
      if (whole != null && lastUse[column] > step) {
        @Nullable Vector[] side = buffers[whole == buffers[0][column] ? 1 : 0];
        Vector target = side[column] == null ? new Vector(whole.type()) : side[column];
        side[column] = target;
        Vectors.gather(whole, passed, kept, target);
        current[column] = target;
      }
    }
    return kept;
  }

  private Vector[] read(int[] columns, int columnCount, int count) {
    Vector[] vectors = new Vector[columnCount];
    for (int i = 0; i < columnCount; i++) {
      Vector known = current[columns[i]];
      vectors[i] = known == null ? reader.read(columns[i], rows, count) : known;
      current[columns[i]] = vectors[i];
    }
    return vectors;
  }

  @Override
  public void close() {
    onClose.run();
    reader.close();
  }
}
