package dev.anabranch.storage.ids;

import dev.anabranch.storage.metadata.Sequence;
import org.jspecify.annotations.Nullable;

/**
 * A counter as the log has it.
 *
 * @param position up to where values are reserved
 * @param generation how often it was set. Values reserved in an earlier one are given up.
 */
record CounterValue(Sequence.Position position, long generation) {
  /** Format 1 has only the number of values reserved, and could not alter an identity. */
  static CounterValue parse(@Nullable String text, Sequence sequence) {
    if (text == null || text.equals("0")) {
      return new CounterValue(sequence.origin(), 0);
    }
    String[] parts = text.split(" ", -1);
    if (parts.length == 1) {
      long steps = Math.min(Long.parseLong(text) - 1, sequence.stepsLeft(sequence.start()));
      return new CounterValue(
          new Sequence.Position(sequence.start() + steps * sequence.step(), true), 0);
    }
    return new CounterValue(
        new Sequence.Position(Long.parseLong(parts[1]), parts[0].equals("after")),
        Long.parseLong(parts[2]));
  }

  String text() {
    return (position.called() ? "after " : "from ") + position.value() + " " + generation;
  }
}
