package dev.anabranch.storage.metadata;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A table's load history, by source. A later load of a source overrides an earlier one.
 *
 * @param segments the parts that are stored in files, oldest first
 * @param recent the loads that are in no segment yet
 */
public record Loads(List<Segment> segments, Map<String, Load> recent) {
  public static final Loads NONE = new Loads(List.of(), Map.of());

  /** An immutable file of {@code size} loads. */
  public record Segment(String hash, int size) {}

  public Loads with(Map<String, Load> more) {
    Map<String, Load> all = new HashMap<>(recent);
    all.putAll(more);
    return new Loads(segments, all);
  }
}
