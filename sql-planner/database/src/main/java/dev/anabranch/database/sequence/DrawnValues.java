package dev.anabranch.database.sequence;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The last value that one connection drew from each sequence, for {@code currval}. */
public final class DrawnValues {
  private final Map<String, Long> byCounter = new HashMap<>();
  private @Nullable String latest;

  void drew(String counter, long value) {
    byCounter.put(counter, value);
    latest = counter;
  }

  void set(String counter, long value) {
    byCounter.put(counter, value);
  }

  /** The counter that was last drawn from. */
  @Nullable String latest() {
    return latest;
  }

  @Nullable Long of(@Nullable String counter) {
    return byCounter.get(counter);
  }
}
