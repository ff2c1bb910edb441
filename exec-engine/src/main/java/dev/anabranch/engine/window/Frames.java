package dev.anabranch.engine.window;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.plan.WindowCall.Bound;
import dev.anabranch.engine.plan.WindowCall.Exclusion;
import dev.anabranch.engine.plan.WindowCall.Frame;
import dev.anabranch.engine.plan.WindowCall.Side;
import dev.anabranch.engine.plan.WindowCall.Unit;
import dev.anabranch.engine.sort.SortField;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Vector;
import java.util.List;

/**
 * The frame of each row of a chunk, as ranges of rows called <i>pieces</i>. A frame is one piece,
 * or two around the rows that {@code EXCLUDE} removes. {@code EXCLUDE TIES} keeps the current row
 * as a third piece between them.
 */
final class Frames {
  private final WindowChunk chunk;
  private final SortedRows all;
  private final Marks partitions;
  private final Frame frame;
  private final int[] starts;
  private final int[] ends;

  Frames(Frame frame, WindowChunk chunk) {
    this.chunk = chunk;
    this.all = chunk.all();
    this.partitions = all.partitions();
    this.frame = frame;
    this.starts = edges(frame.start(), 0);
    this.ends = edges(frame.end(), 1);
  }

  int pieces() {
    return switch (frame.exclusion()) {
      case NONE -> 1;
      case CURRENT_ROW, GROUP -> 2;
      case TIES -> 3;
    };
  }

  /** A piece's first row. The piece is empty unless this is below {@link #end}. */
  int start(int index, int piece) {
    int row = chunk.first() + index;
    if (piece == 0) {
      return starts[index];
    } else if (piece < pieces() - 1) {
      return Math.max(starts[index], row);
    }
    return Math.max(starts[index], excludesPeers() ? all.peers().end(row) : row + 1);
  }

  int end(int index, int piece) {
    int row = chunk.first() + index;
    if (piece == pieces() - 1) {
      return ends[index];
    } else if (piece > 0) {
      return Math.min(ends[index], row + 1);
    }
    return Math.min(ends[index], excludesPeers() ? all.peers().start(row) : row);
  }

  private boolean excludesPeers() {
    return frame.exclusion() != Exclusion.CURRENT_ROW;
  }

  int width(int index) {
    int width = 0;
    for (int piece = 0; piece < pieces(); piece++) {
      width += Math.max(0, end(index, piece) - start(index, piece));
    }
    return width;
  }

  boolean equalsPrevious(int index) {
    for (int piece = 0; piece < pieces(); piece++) {
      if (start(index, piece) != start(index - 1, piece)
          || end(index, piece) != end(index - 1, piece)) {
        return false;
      }
    }
    return true;
  }

  /** Each row's position for a bound: inclusive if {@code past} is 0, exclusive if it is 1. */
  private int[] edges(Bound bound, int past) {
    Vector value = bound.value() == null ? null : chunk.column(bound.value());
    List<SortField> order = chunk.window().orderFields();
    int[] edges = new int[chunk.size()];
    int edge = chunk.first();
    for (int index = 0; index < edges.length; index++) {
      chunk.window().checkAt(index);
      int row = chunk.first() + index;
      edge =
          switch (bound.side()) {
            case UNBOUNDED_PRECEDING -> partitions.start(row);
            case UNBOUNDED_FOLLOWING -> partitions.end(row);
            case CURRENT_ROW -> frame.unit() == Unit.ROWS ? row + past : peerEdge(row, past);
            case PRECEDING, FOLLOWING ->
                frame.unit() == Unit.RANGE
                    ? valueEdge(
                        order.get(0), requireNonNull(value), bound.side(), index, past, edge)
                    : countedEdge(offset(requireNonNull(value), bound.side(), index), row, past);
          };
      edges[index] = edge;
    }
    return edges;
  }

  private int peerEdge(int row, int past) {
    return past == 0 ? all.peers().start(row) : all.peers().end(row);
  }

  private long offset(Vector offsets, Side side, int index) {
    if (offsets.isNull(index)) {
      throw SqlState.NULL_NOT_ALLOWED.error("The offset of a window frame must not be null.");
    } else if (offsets.longs()[index] < 0) {
      throw negativeOffset();
    }
    long offset = Math.min(offsets.longs()[index], all.size() + 1L);
    return side == Side.PRECEDING ? -offset : offset;
  }

  private int countedEdge(long offset, int row, int past) {
    int first = partitions.start(row);
    int end = partitions.end(row);
    if (frame.unit() == Unit.ROWS) {
      return (int) Math.max(first, Math.min(end, row + offset + past));
    }
    Marks peers = all.peers();
    return peers.at(
        (int)
            Math.max(
                peers.before(first), Math.min(peers.before(end), peers.run(row) + offset + past)));
  }

  private int valueEdge(SortField field, Vector limits, Side side, int index, int past, int guess) {
    Vector key = chunk.vectors()[field.position()];
    int row = chunk.first() + index;
    if (key.isNull(index)) {
      return peerEdge(row, past);
    } else if (limits.isNull(index)) {
      throw SqlState.NULL_NOT_ALLOWED.error("The offset of a window frame must not be null.");
    }
    int order = field.compare(limits, index, key, index);
    if (side == Side.PRECEDING ? order > 0 : order < 0) {
      throw negativeOffset();
    }
    return SortField.firstNear(
        guess,
        partitions.start(row),
        partitions.end(row),
        other -> all.compare(field, other, limits, index) >= past);
  }

  private static RuntimeException negativeOffset() {
    return SqlState.INVALID_FRAME_OFFSET.error(
        "The offset of a window frame must not be negative.");
  }
}
