package dev.anabranch.storage.tail;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.roaringbitmap.RoaringBitmap;

/**
 * The net effect of consecutive segments: the rows that they leave, in one batch, and what they
 * remove of all that came before them. Each row keeps its segment's location and its position
 * there.
 */
public final class TailRun {
  private final Batch rows;
  private final String[] locations;
  private final int[] positions;
  private final Map<String, RoaringBitmap> removed;
  private final long weight;
  private volatile RunIndex[] indexes = {};

  private TailRun(
      Batch rows,
      String[] locations,
      int[] positions,
      Map<String, RoaringBitmap> removed,
      long weight) {
    this.rows = rows;
    this.locations = locations;
    this.positions = positions;
    this.removed = removed;
    this.weight = weight;
  }

  static TailRun of(Segment segment) {
    int count = segment.rows().size();
    String[] locations = new String[count];
    Arrays.fill(locations, segment.location());
    return new TailRun(
        segment.rows(), locations, Vectors.allRows(count), segment.removed(), count + 1L);
  }

  /** The runs are consecutive, and oldest first. */
  static TailRun merge(List<DataType> types, List<TailRun> runs) {
    if (runs.size() == 1) {
      return runs.get(0);
    }
    Map<String, RoaringBitmap> removed = removedByAll(runs);
    int mostRows = 0;
    for (TailRun run : runs) {
      mostRows += run.rows.size();
    }
    Builder merged = new Builder(types, mostRows);
    Set<String> inside = new HashSet<>();
    long weight = 0;
    for (TailRun run : runs) {
      int[] kept = new int[run.rows.size()];
      int count = 0;
      for (int row = 0; row < kept.length; row++) {
        RoaringBitmap gone = removed.get(run.locations[row]);
        if (gone != null && gone.contains(run.positions[row])) {
          inside.add(run.locations[row]);
        } else {
          kept[count++] = row;
        }
      }
      merged.add(run, kept, count);
      weight += run.weight;
    }
    removed.keySet().removeAll(inside);
    return merged.build(removed, weight);
  }

  private static Map<String, RoaringBitmap> removedByAll(List<TailRun> runs) {
    Map<String, RoaringBitmap> all = new HashMap<>();
    Set<String> copied = new HashSet<>();
    for (TailRun run : runs) {
      run.removed.forEach(
          (location, positions) -> {
            RoaringBitmap known = all.putIfAbsent(location, positions);
            if (known != null && copied.add(location)) {
              all.put(location, RoaringBitmap.or(known, positions));
            } else if (known != null) {
              known.or(positions);
            }
          });
    }
    return all;
  }

  /** Just these rows of some segments of one tail, removed or not. */
  public static TailRun gather(
      List<DataType> types, List<Segment> segments, List<RoaringBitmap> positions) {
    Builder gathered =
        new Builder(types, positions.stream().mapToInt(RoaringBitmap::getCardinality).sum());
    for (int i = 0; i < segments.size(); i++) {
      int[] wanted = positions.get(i).toArray();
      gathered.add(of(segments.get(i)), wanted, wanted.length);
    }
    return gathered.build(Map.of(), 0);
  }

  private static final class Builder {
    final Vector[] columns;
    final String[] locations;
    final int[] positions;
    int size;

    Builder(List<DataType> types, int mostRows) {
      this.columns = new Vector[types.size()];
      for (int column = 0; column < columns.length; column++) {
        columns[column] = new Vector(types.get(column));
        // Grows it once, and not for each run.
        columns[column].resize(mostRows);
        columns[column].resize(0);
      }
      this.locations = new String[mostRows];
      this.positions = new int[mostRows];
    }

    void add(TailRun run, int[] rows, int count) {
      for (int column = 0; column < columns.length && count > 0; column++) {
        Vectors.append(run.rows.column(column), rows, count, columns[column]);
      }
      for (int i = 0; i < count; i++) {
        locations[size] = run.locations[rows[i]];
        positions[size++] = run.positions[rows[i]];
      }
    }

    TailRun build(Map<String, RoaringBitmap> removed, long weight) {
      return new TailRun(new Batch(columns, size), locations, positions, removed, weight);
    }
  }

  /** Whether a run from {@code first} on removes the row. */
  public static boolean anyRemoves(List<TailRun> runs, int first, String location, int position) {
    for (int i = first; i < runs.size(); i++) {
      RoaringBitmap gone = runs.get(i).removed.get(location);
      if (gone != null && gone.contains(position)) {
        return true;
      }
    }
    return false;
  }

  /** Of any length. */
  public Batch rows() {
    return rows;
  }

  public String location(int row) {
    return locations[row];
  }

  public int position(int row) {
    return positions[row];
  }

  public Map<String, RoaringBitmap> removed() {
    return removed;
  }

  long weight() {
    return weight;
  }

  /** The index of these columns, which is built at its first use. */
  public RunIndex indexOn(int[] columns) {
    RunIndex[] known = indexes;
    for (RunIndex index : known) {
      if (index.isOn(columns)) {
        return index;
      }
    }
    // Of two threads' indexes one may be lost, and is then built again.
    RunIndex[] more = Arrays.copyOf(known, known.length + 1);
    more[known.length] = new RunIndex(rows, columns);
    indexes = more;
    return more[known.length];
  }
}
