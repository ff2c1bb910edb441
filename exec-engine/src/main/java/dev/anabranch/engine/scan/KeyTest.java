package dev.anabranch.engine.scan;

import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;

/**
 * What a {@link RuntimeFilter} asks of one column. Its row test rejects at least what its pruning
 * does, so applying it again removes any value whose rows were partly pruned.
 */
interface KeyTest {
  /** Puts the rows that pass into {@code rows}, and counts them. */
  int select(Vector key, int count, int[] rows, int[] scratch);

  Pruning pruning(int field, DataType type);
}
