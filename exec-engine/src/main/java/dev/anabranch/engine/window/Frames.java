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

/** Each row's frame, as pieces in row order: one, or up to three around what it excludes. */
final class Frames {
  private final Chunk chunk;
  private final Frame frame;
  private final int[] starts;
  private final int[] ends;

  Frames(Frame frame, Chunk chunk) {
    this.chunk = chunk;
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
  int start(int row, int piece) {
    if (piece == 0) {
      return starts[row];
    } else if (piece < pieces() - 1) {
      return Math.max(starts[row], row);
    }
    return Math.max(starts[row], excludesPeers() ? chunk.peers().end(row) : row + 1);
  }

  int end(int row, int piece) {
    if (piece == pieces() - 1) {
      return ends[row];
    } else if (piece > 0) {
      return Math.min(ends[row], row + 1);
    }
    return Math.min(ends[row], excludesPeers() ? chunk.peers().start(row) : row);
  }

  private boolean excludesPeers() {
    return frame.exclusion() != Exclusion.CURRENT_ROW;
  }

  int width(int row) {
    int width = 0;
    for (int piece = 0; piece < pieces(); piece++) {
      width += Math.max(0, end(row, piece) - start(row, piece));
    }
    return width;
  }

  boolean equalsPrevious(int row) {
    for (int piece = 0; piece < pieces(); piece++) {
      if (start(row, piece) != start(row - 1, piece) || end(row, piece) != end(row - 1, piece)) {
        return false;
      }
    }
    return true;
  }

  /** With {@code past} 0, the first row of what a bound names; with 1, the row after it. */
  private int[] edges(Bound bound, int past) {
    Vector value = bound.value() == null ? null : chunk.column(bound.value());
    int[] edges = new int[chunk.size];
    for (int row = 0; row < chunk.size; row++) {
      edges[row] =
          switch (bound.side()) {
            case UNBOUNDED_PRECEDING -> chunk.partitions.start(row);
            case UNBOUNDED_FOLLOWING -> chunk.partitions.end(row);
            case CURRENT_ROW -> frame.unit() == Unit.ROWS ? row + past : peerEdge(row, past);
            case PRECEDING, FOLLOWING ->
                frame.unit() == Unit.RANGE
                    ? valueEdge(requireNonNull(value), bound.side(), row, past)
                    : countedEdge(offset(requireNonNull(value), bound.side(), row), row, past);
          };
    }
    return edges;
  }

  private int peerEdge(int row, int past) {
    return past == 0 ? chunk.peers().start(row) : chunk.peers().end(row);
  }

  private long offset(Vector offsets, Side side, int row) {
    if (offsets.isNull(row)) {
      throw SqlState.NULL_NOT_ALLOWED.error("The offset of a window frame must not be null.");
    } else if (offsets.longs()[row] < 0) {
      throw negativeOffset();
    }
    long offset = Math.min(offsets.longs()[row], chunk.size + 1L);
    return side == Side.PRECEDING ? -offset : offset;
  }

  private int countedEdge(long offset, int row, int past) {
    int first = chunk.partitions.start(row);
    int end = chunk.partitions.end(row);
    if (frame.unit() == Unit.ROWS) {
      return (int) Math.max(first, Math.min(end, row + offset + past));
    }
    int[] group = chunk.peers().of();
    long target = Math.max(group[first], Math.min(group[end - 1] + 1L, group[row] + offset + past));
    return chunk.peers().starts()[(int) target];
  }

  private int valueEdge(Vector limits, Side side, int row, int past) {
    SortField field = chunk.order.get(0);
    Vector key = chunk.vectors[field.position()];
    if (key.isNull(row)) {
      return peerEdge(row, past);
    } else if (limits.isNull(row)) {
      throw SqlState.NULL_NOT_ALLOWED.error("The offset of a window frame must not be null.");
    }
    int order = field.compare(limits, row, key, row);
    if (side == Side.PRECEDING ? order > 0 : order < 0) {
      throw negativeOffset();
    }
    return SortField.firstWhere(
        chunk.partitions.start(row),
        chunk.partitions.end(row),
        other -> field.compare(key, other, limits, row) >= past);
  }

  private static RuntimeException negativeOffset() {
    return SqlState.INVALID_FRAME_OFFSET.error(
        "The offset of a window frame must not be negative.");
  }
}
