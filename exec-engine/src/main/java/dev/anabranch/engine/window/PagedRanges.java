package dev.anabranch.engine.window;

import dev.anabranch.engine.aggregate.CallState;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import java.util.Arrays;

/**
 * Aggregates ranges of spilled rows. A range is the end of one page, some whole pages whose
 * aggregates are in memory, and the start of another, so it reads two pages however long it is.
 */
final class PagedRanges implements AutoCloseable {
  private final AggregateCall call;
  private final PagedRows rows;
  private final Reservation reservation;
  private final SegmentTree wholePages;

  PagedRanges(AggregateCall call, PagedRows rows) {
    this.call = call;
    this.rows = rows;
    Feeder first = new Feeder(call, rows.chunk(0));
    this.reservation = first.reservation();
    CallState pages = first.newState(0);
    for (int page = 0; page < rows.pageCount(); page++) {
      WindowChunk chunk = rows.chunk(page);
      Feeder feeder = new Feeder(call, chunk);
      pages.ensureGroups(page + 1);
      for (int row = 0; row < chunk.size(); row++) {
        feeder.add(pages, row, page);
      }
      feeder.flush(pages);
      reservation.resize(pages.retainedBytes());
    }
    this.wholePages = new SegmentTree(first, pages, rows.pageCount(), rows.pageCount());
  }

  /** Adds rows {@code starts[i]..ends[i]} to group i. It overwrites {@code starts}. */
  void add(CallState state, int[] starts, int[] ends, int count) {
    int[] headEnds = new int[count];
    int[] firstPages = new int[count];
    int[] endPages = new int[count];
    int[] tailStarts = Arrays.copyOf(ends, count);
    for (int i = 0; i < count; i++) {
      if (starts[i] < ends[i]) {
        firstPages[i] = starts[i] == 0 ? 0 : rows.pageOf(starts[i] - 1) + 1;
        headEnds[i] = Math.min(ends[i], rows.start(firstPages[i]));
      }
    }
    for (int i = 0; i < count; i++) {
      if (starts[i] < ends[i] && headEnds[i] < ends[i]) {
        endPages[i] = ends[i] == rows.size() ? rows.pageCount() : rows.pageOf(ends[i]);
        tailStarts[i] = rows.start(endPages[i]);
      }
    }
    addWithinPages(state, starts, headEnds, count);
    wholePages.add(state, firstPages, endPages, count);
    addWithinPages(state, tailStarts, ends, count);
  }

  /** Adds ranges that each lie in one page, all of a page's at once. */
  private void addWithinPages(CallState state, int[] starts, int[] ends, int count) {
    for (int next = 0; next < count; next++) {
      if (starts[next] >= ends[next]) {
        continue;
      }
      WindowChunk page = rows.chunk(rows.pageOf(starts[next]));
      int[] from = new int[count];
      int[] to = new int[count];
      int widest = 0;
      for (int i = next; i < count; i++) {
        if (starts[i] < ends[i] && starts[i] >= page.first() && starts[i] < page.end()) {
          from[i] = starts[i] - page.first();
          to[i] = ends[i] - page.first();
          widest = Math.max(widest, to[i] - from[i]);
          starts[i] = ends[i];
        }
      }
      try (SegmentTree tree = new SegmentTree(new Feeder(call, page), null, page.size(), widest)) {
        tree.add(state, from, to, count);
      }
    }
  }

  @Override
  public void close() {
    wholePages.close();
    reservation.close();
  }
}
