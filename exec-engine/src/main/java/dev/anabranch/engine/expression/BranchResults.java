package dev.anabranch.engine.expression;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;

/** Puts together one vector from the values that several branches give for their own rows. */
final class BranchResults {
  private final Vector pieces;
  private int[] positions = RowNumbers.NONE;

  BranchResults(DataType type) {
    pieces = new Vector(type);
  }

  void start(int size) {
    pieces.reset(0);
    positions = RowNumbers.reserve(positions, size);
  }

  /** Sets row {@code rows[i]} to value i, replacing any earlier value. */
  void put(Vector values, int[] rows, int count) {
    int first = pieces.size();
    boolean constant = values.encoding() == Vector.Encoding.CONSTANT;
    Vectors.append(
        constant ? values.values() : values, Vectors.allRows(count), constant ? 1 : count, pieces);
    int step = constant ? 0 : 1;
    for (int i = 0; i < count; i++) {
      positions[rows[i]] = first + i * step;
    }
  }

  Vector finish(int size, Vector out) {
    Vectors.gather(pieces, positions, size, out);
    return out;
  }
}
