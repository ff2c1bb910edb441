package dev.anabranch.storage.tail;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.roaringbitmap.RoaringBitmap;

/**
 * Finds segments by their locations, and what later ones remove from them. Runs cannot tell, since
 * they forget the rows that they remove from themselves.
 */
public final class SegmentSearch {
  /** A segment, and the positions in it that its tail removes. */
  public record Found(Segment segment, RoaringBitmap removed) {}

  private record Numbered(int number, Segment segment) {}

  /** An index of the segments that follow {@code start}, so that a search can step over them. */
  static final class Block {
    private static final int SEGMENTS = 128;

    private final Map<String, Numbered> segments = new HashMap<>();
    private final Map<String, List<RoaringBitmap>> removed = new HashMap<>();
    private final Tail start;

    Block(Tail end) {
      Tail node = end;
      for (int i = 0; i < SEGMENTS; i++, node = node.previous()) {
        segments.put(
            node.segment().location(), new Numbered(node.size().segments(), node.segment()));
        node.segment()
            .removed()
            .forEach(
                (location, positions) ->
                    removed.computeIfAbsent(location, first -> new ArrayList<>(1)).add(positions));
      }
      start = node;
    }
  }

  private final Set<String> unseen;
  private final Map<String, RoaringBitmap> removed = new HashMap<>();
  private final TreeMap<Integer, Found> found = new TreeMap<>();

  private SegmentSearch(Set<String> locations) {
    unseen = new HashSet<>(locations);
    unseen.removeIf(location -> !Segment.isSegment(location));
  }

  /** Those of the locations that are segments of the tail, oldest first. */
  public static List<Found> in(Tail tail, Set<String> locations) {
    SegmentSearch search = new SegmentSearch(locations);
    Tail node = tail;
    while (!node.isEmpty() && !search.unseen.isEmpty()) {
      boolean skips =
          node.size().segments() % Block.SEGMENTS == 0 && search.unseen.size() < Block.SEGMENTS;
      node = skips ? search.pass(node.block()) : search.pass(node);
    }
    return List.copyOf(search.found.values());
  }

  private Tail pass(Tail node) {
    node.segment()
        .removed()
        .forEach(
            (location, positions) -> {
              if (unseen.contains(location)) {
                removedFrom(location).or(positions);
              }
            });
    if (unseen.remove(node.segment().location())) {
      add(node.size().segments(), node.segment());
    }
    return node.previous();
  }

  private Tail pass(Block block) {
    for (Iterator<String> locations = unseen.iterator(); locations.hasNext(); ) {
      String location = locations.next();
      for (RoaringBitmap positions : block.removed.getOrDefault(location, List.of())) {
        removedFrom(location).or(positions);
      }
      Numbered own = block.segments.get(location);
      if (own != null) {
        add(own.number(), own.segment());
        locations.remove();
      }
    }
    return block.start;
  }

  private RoaringBitmap removedFrom(String location) {
    return removed.computeIfAbsent(location, first -> new RoaringBitmap());
  }

  private void add(int number, Segment segment) {
    found.put(number, new Found(segment, removedFrom(segment.location())));
  }
}
