package dev.anabranch.engine.window;

import dev.anabranch.engine.operator.StoredRows;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.sort.SortField;
import dev.anabranch.engine.sort.Ties;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;

/** Sorted rows on disk, read a page at a time. Only their marks and a few pages are in memory. */
final class PagedRows implements SortedRows, AutoCloseable {
  private static final int MAX_ROWS = 2_000_000_000;

  /** The current page, and two for each end of its rows' frames. */
  private static final int CACHED_PAGES = 5;

  private final WindowOperator window;
  private final StoredRows pages;
  private final int[] starts;
  private final Reservation reservation;
  private final Map<Integer, Batch> cached = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<Column, Marks> notNull = new HashMap<>();
  private final Map<Column, PagedRanges> ranges = new HashMap<>();
  private final Marks partitions;
  private @Nullable Marks peers;
  private int lastPage;

  PagedRows(WindowOperator window, StoredRows pages) {
    if (pages.rows() > MAX_ROWS) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "A partition of a window has more than %,d rows.", MAX_ROWS);
    }
    this.window = window;
    this.pages = pages;
    this.starts = new int[pages.batches().size() + 1];
    for (int page = 0; page < pageCount(); page++) {
      starts[page + 1] = starts[page] + pages.batches().get(page).rows();
    }
    this.reservation = window.context().memory().reservation(WindowReader.PURPOSE);
    reservation.resize(CACHED_PAGES * pages.bytes() / pageCount());
    this.partitions = starts(window.partitionFields());
  }

  int pageCount() {
    return starts.length - 1;
  }

  /** A page's first row; after the last page, the number of rows. */
  int start(int page) {
    return starts[page];
  }

  int pageOf(int row) {
    if (row < starts[lastPage] || row >= starts[lastPage + 1]) {
      lastPage = SortField.firstNear(lastPage, 0, pageCount(), page -> starts[page + 1] > row);
    }
    return lastPage;
  }

  WindowChunk chunk(int page) {
    Batch batch = load(page);
    return new WindowChunk(window, batch.columns(), starts[page], batch.size(), this);
  }

  /** It is made once for each call, and serves all pages. */
  PagedRanges ranges(AggregateCall call) {
    return ranges.computeIfAbsent(call.output(), unused -> new PagedRanges(call, this));
  }

  private Batch load(int page) {
    Batch batch = cached.get(page);
    if (batch == null) {
      window.context().check();
      if (cached.size() == CACHED_PAGES) {
        cached.remove(cached.keySet().iterator().next());
      }
      batch = pages.batches().get(page).load();
      cached.put(page, batch);
    }
    return batch;
  }

  private Marks starts(List<SortField> keys) {
    return marks(new Ties(pages.types(), keys)::findStarts);
  }

  /** {@code finder} lists and counts the marked rows of each page in turn. */
  private Marks marks(ToIntBiFunction<Batch, int[]> finder) {
    reservation.resize(reservation.bytes() + BitMarks.bytesFor(size()));
    BitSet marked = new BitSet(size());
    for (int page = 0; page < pageCount(); page++) {
      Batch batch = load(page);
      int[] rows = new int[batch.size()];
      int count = finder.applyAsInt(batch, rows);
      for (int i = 0; i < count; i++) {
        marked.set(starts[page] + rows[i]);
      }
    }
    return new BitMarks(marked, size());
  }

  @Override
  public int size() {
    return starts[pageCount()];
  }

  @Override
  public Marks partitions() {
    return partitions;
  }

  @Override
  public Marks peers() {
    if (peers == null) {
      peers = starts(window.peerFields());
    }
    return peers;
  }

  @Override
  public Marks notNull(Column column) {
    int position = window.columns().indexOf(column);
    return notNull.computeIfAbsent(
        column, unused -> marks((batch, rows) -> findNotNull(batch.column(position), rows)));
  }

  private static int findNotNull(Vector values, int[] rows) {
    int count = 0;
    for (int row = 0; row < values.size(); row++) {
      rows[count] = row;
      count += values.isNull(row) ? 0 : 1;
    }
    return count;
  }

  @Override
  public Vector gather(Column column, int[] rows) {
    int position = window.columns().indexOf(column);
    Vector result = new Vector(column.type());
    int[] inPage = new int[rows.length];
    for (int i = 0; i < rows.length; ) {
      if (rows[i] < 0) {
        Values.add(result, null);
        i++;
        continue;
      }
      int page = pageOf(rows[i]);
      int count = 0;
      while (i < rows.length && rows[i] >= starts[page] && rows[i] < starts[page + 1]) {
        inPage[count++] = rows[i++] - starts[page];
      }
      Vectors.append(load(page).column(position), inPage, count, result);
    }
    return result;
  }

  @Override
  public int compare(SortField field, int row, Vector values, int value) {
    int page = pageOf(row);
    return field.compare(load(page).column(field.position()), row - starts[page], values, value);
  }

  @Override
  public void close() {
    ranges.values().forEach(PagedRanges::close);
    reservation.close();
  }
}
