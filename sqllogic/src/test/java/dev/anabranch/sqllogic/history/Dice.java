package dev.anabranch.sqllogic.history;

import java.util.Collection;
import java.util.List;
import java.util.SplittableRandom;

/**
 * One step's choices. Each step has its own seed, so that a history can lose steps and still run.
 */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  int below(int bound) {
    return (int) (random.nextDouble() * bound);
  }

  boolean oneIn(int chances) {
    return below(chances) == 0;
  }

  <T> T among(Collection<T> choices) {
    return List.copyOf(choices).get(below(choices.size()));
  }
}
