package dev.anabranch.storage.write;

import dev.anabranch.storage.scan.TableSource.FileRows;
import dev.anabranch.storage.scan.tail.SegmentFile;
import dev.anabranch.storage.tail.Segment;
import dev.anabranch.storage.tail.Tail;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.roaringbitmap.RoaringBitmap;

/**
 * A tail's live rows, by the kind of write that added them. A stream reads only a table's appends,
 * so inserted rows must not reach the files in one snapshot with an update or a delete.
 *
 * @param inserted also has the later versions of inserted rows, whose first ones reach no file
 */
record TailParts(List<FileRows> updated, List<FileRows> inserted) {
  static TailParts of(Tail tail) {
    Map<String, FileRows> updated = new LinkedHashMap<>();
    Map<String, FileRows> inserted = new LinkedHashMap<>();
    for (Segment segment : tail.segmentsAfter(Tail.NONE)) {
      boolean inserts = segment.removed().isEmpty();
      for (Map.Entry<String, RoaringBitmap> removed : segment.removed().entrySet()) {
        inserts |= inserted.containsKey(removed.getKey());
        FileRows earlier = inserted.getOrDefault(removed.getKey(), updated.get(removed.getKey()));
        if (earlier != null) {
          earlier.positions().andNot(removed.getValue());
        }
      }
      (inserts ? inserted : updated)
          .put(
              segment.location(),
              new FileRows(
                  new SegmentFile(segment), RoaringBitmap.bitmapOfRange(0, segment.rows().size())));
    }
    return new TailParts(live(updated), live(inserted));
  }

  private static List<FileRows> live(Map<String, FileRows> rows) {
    return rows.values().stream().filter(some -> !some.positions().isEmpty()).toList();
  }
}
