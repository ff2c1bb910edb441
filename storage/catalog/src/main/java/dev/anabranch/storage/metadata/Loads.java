package dev.anabranch.storage.metadata;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A table's record of what was loaded into it, by source. Of two loads of a source, the later one
 * counts.
 *
 * @param segments stored parts of the record, oldest first
 * @param recent what no segment holds yet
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
