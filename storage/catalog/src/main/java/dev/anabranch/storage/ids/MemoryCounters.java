package dev.anabranch.storage.ids;

import dev.anabranch.storage.metadata.Sequence;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/** The counters of temporary tables, which nobody else draws from. */
public final class MemoryCounters implements Counters {
  private final Map<String, Sequence.Position> positions = new HashMap<>();

  @Override
  public synchronized long[] next(String key, Sequence sequence, int bits, int count) {
    long[] values = new long[count];
    Sequence.Position position = position(key, sequence);
    int drawn = 0;
    while (drawn < count) {
      OptionalLong next = sequence.after(position);
      if (next.isEmpty()) {
        break;
      }
      values[drawn++] = next.getAsLong();
      position = new Sequence.Position(next.getAsLong(), true);
    }
    positions.put(key, position);
    return Arrays.copyOf(values, drawn);
  }

  @Override
  public synchronized Sequence.Position position(String key, Sequence sequence) {
    return positions.getOrDefault(key, sequence.origin());
  }

  @Override
  public synchronized boolean set(
      String key, Sequence sequence, Sequence.Position position, boolean mayGoBack) {
    boolean moves = mayGoBack || !sequence.isBehind(position, position(key, sequence));
    if (moves) {
      positions.put(key, position);
    }
    return moves;
  }
}
