package dev.anabranch.storage.cache;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;

/** What one thread re-uses to read one column from the cache. */
public final class ColumnBuffers {
  private final Vector out;
  private final ColumnBuffers[] children;

  private int[] ints = {};

  public ColumnBuffers(DataType type) {
    this(new Vector(type));
  }

  private ColumnBuffers(Vector out) {
    this.out = out;
    this.children = new ColumnBuffers[out.childCount()];
    Arrays.setAll(children, child -> new ColumnBuffers(out.child(child)));
  }

  /** Those that write to a child of {@link #out}. */
  ColumnBuffers child(int index) {
    return children[index];
  }

  Vector out() {
    return out;
  }

  int[] ints(int count) {
    ints = ints.length < count ? new int[2 * count] : ints;
    return ints;
  }
}
