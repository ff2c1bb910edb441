package dev.anabranch.storage.tail;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.metadata.TailPointer;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The segments that follow a table's snapshot, as a persistent list. Appending shares all that came
 * before, so a transaction, a savepoint and a branch each just keep a reference.
 *
 * <pre>
 * snapshot - s1 - s2 - s3      main
 *                   \
 *                    s4 - s5   a branch, or an open transaction
 * </pre>
 *
 * <p>Readers do not walk the list. They use its {@link #runs}, a few consolidated stretches of it.
 */
public final class Tail {
  /** The tail of a table that is all in its snapshot. */
  public static final Tail NONE = new Tail();

  private static final int MAX_RUNS = 8;

  /** Transactions that began this many segments ago still find their runs ready. */
  private static final int RECENT_NODES = 64;

  private static final long NODE_BYTES = 600;
  private static final long VECTOR_BYTES = 160;

  /**
   * What a tail holds, in the units by which it is bounded.
   *
   * @param commits the log records that it is spread over
   * @param added the rows of all its segments, also those that a later one removes
   */
  public record Size(int segments, int commits, long added, long removed, long heapBytes) {}

  private final @Nullable TailBase base;
  private final @Nullable Tail previous;
  private final @Nullable Segment segment;
  private final @Nullable TailPointer pointer;
  private final Size size;

  /** The heap of the part that was already in the log when this node was made. */
  private final long savedBytes;

  private volatile @Nullable List<TailRun> runs;
  private volatile @Nullable List<TailRun> compactRuns;
  private volatile SegmentSearch.@Nullable Block block;

  private Tail() {
    this.base = null;
    this.previous = null;
    this.segment = null;
    this.pointer = null;
    this.size = new Size(0, 0, 0, 0, 0);
    this.savedBytes = 0;
    this.runs = List.of();
    this.compactRuns = List.of();
  }

  private Tail(
      TailBase base,
      Tail previous,
      Segment segment,
      byte[] content,
      boolean startsCommit,
      @Nullable TailStore home) {
    this.base = base;
    this.previous = previous;
    this.segment = segment;
    Size before = previous.size;
    // The rows are on the heap in the segment, and in about two runs.
    long bytes = NODE_BYTES + VECTOR_BYTES * base.types().size() + 3L * content.length;
    this.size =
        new Size(
            before.segments + 1,
            before.commits + (startsCommit ? 1 : 0),
            before.added + segment.rows().size(),
            before.removed + segment.removedCount(),
            before.heapBytes + bytes);
    this.savedBytes = startsCommit ? before.heapBytes : previous.savedBytes;
    String hash = Hash.of(content).hex();
    this.pointer =
        home == null
            ? new TailPointer(hash)
            : new TailPointer(hash, new Unsaved(content, home), previous.pointer);
  }

  private final class Unsaved implements TailPointer.Unsaved {
    private final byte[] content;
    private final TailStore home;

    Unsaved(byte[] content, TailStore home) {
      this.content = content;
      this.home = home;
    }

    @Override
    public byte[] content() {
      return content;
    }

    @Override
    public @Nullable TailPointer previous() {
      return Tail.this.previous().pointer;
    }

    @Override
    public void landed() {
      home.remember(Tail.this);
      requireNonNull(pointer).markSaved();
    }

    Tail tail() {
      return Tail.this;
    }
  }

  static @Nullable Tail unsavedAt(TailPointer pointer) {
    return pointer.unsaved() instanceof Tail.Unsaved unsaved ? unsaved.tail() : null;
  }

  Tail append(TailBase common, Segment next, TailStore home) {
    byte[] content = TailCodec.encode(pointer, common, next);
    return new Tail(common, this, next, content, isSaved(), home);
  }

  Tail appendStored(TailBase common, Segment next, byte[] content, boolean startsCommit) {
    return new Tail(common, this, next, content, startsCommit, null);
  }

  public boolean isEmpty() {
    return previous == null;
  }

  /** Whether the log holds all of it. */
  public boolean isSaved() {
    return pointer == null || pointer.unsaved() == null;
  }

  /** Null if it is empty. */
  public @Nullable TailPointer pointer() {
    return pointer;
  }

  public TailBase base() {
    return requireNonNull(base);
  }

  /** The newest segment. */
  public Segment segment() {
    return requireNonNull(segment);
  }

  /** The tail without its newest segment. */
  public Tail previous() {
    return requireNonNull(previous);
  }

  public Size size() {
    return size;
  }

  /** The heap that only an open transaction keeps alive. */
  public long unsavedBytes() {
    return isSaved() ? 0 : size.heapBytes - savedBytes;
  }

  /** The beginning of this tail that the pointer names, if it names one. */
  public @Nullable Tail prefix(TailPointer wanted) {
    Tail node = this;
    while (!node.isEmpty() && !wanted.equals(node.pointer)) {
      node = node.previous();
    }
    return node.isEmpty() ? null : node;
  }

  /** The longest beginning that both have. */
  public Tail commonPrefix(Tail other) {
    Tail left = this;
    Tail right = other;
    while (!left.isEmpty()
        && !right.isEmpty()
        && !requireNonNull(left.pointer).equals(right.pointer)) {
      if (left.size.segments >= right.size.segments) {
        left = left.previous();
      } else {
        right = right.previous();
      }
    }
    return right.isEmpty() ? NONE : left;
  }

  /** The segments that follow a beginning of this tail, oldest first. */
  public List<Segment> segmentsAfter(Tail prefix) {
    List<Segment> later = new ArrayList<>();
    for (Tail node = this; node.size.segments > prefix.size.segments; node = node.previous()) {
      later.add(node.segment());
    }
    Collections.reverse(later);
    return later;
  }

  /** The net effect of the segments that follow a beginning of this tail, as a new segment. */
  public Segment squashedAfter(Tail prefix) {
    TailRun run = runAfter(prefix);
    return Segment.create(run.rows(), run.removed());
  }

  private TailRun runAfter(Tail prefix) {
    return prefix == previous
        ? TailRun.of(segment())
        : TailRun.merge(base().types(), segmentsAfter(prefix).stream().map(TailRun::of).toList());
  }

  /** A segment that changes nothing. */
  public static Segment emptySegment(TailBase base) {
    Vector[] columns = base.types().stream().map(Vector::new).toArray(Vector[]::new);
    return Segment.create(new Batch(columns, 0), Map.of());
  }

  SegmentSearch.Block block() {
    SegmentSearch.Block known = block;
    if (known == null) {
      known = new SegmentSearch.Block(this);
      block = known;
    }
    return known;
  }

  /** Whether it removes this row of a data file. */
  public boolean removes(String location, int position) {
    return TailRun.anyRemoves(runs(), 0, location, position);
  }

  /** The positions that it removes from a data file, in a new bitmap. */
  public RoaringBitmap removedFrom(String location) {
    RoaringBitmap all = new RoaringBitmap();
    for (TailRun run : runs()) {
      RoaringBitmap some = run.removed().get(location);
      if (some != null) {
        all.or(some);
      }
    }
    return all;
  }

  /** The positions that it removes from each data file, in new bitmaps. */
  public Map<String, RoaringBitmap> removedFromFiles() {
    Map<String, RoaringBitmap> byFile = new HashMap<>();
    for (TailRun run : runs()) {
      run.removed().keySet().stream()
          .filter(location -> !Segment.isSegment(location))
          .forEach(location -> byFile.computeIfAbsent(location, this::removedFrom));
    }
    return byFile;
  }

  /** All its segments in a few runs, oldest first. A later run may remove an earlier one's rows. */
  public List<TailRun> runs() {
    List<TailRun> known = runs;
    if (known == null) {
      // As in a Fenwick tree, a run goes back no further than this. So nodes that are read newest
      // first share most of their runs, where each would otherwise keep a copy of all rows.
      int floor = size.segments - Integer.lowestOneBit(size.segments);
      Tail start = previous();
      while (start.runs == null && start.size.segments > floor) {
        start = start.previous();
      }
      List<TailRun> earlier = start.compactRuns();
      known = new ArrayList<>(earlier.size() + 1);
      known.addAll(earlier);
      known.add(runAfter(start));
      runs = known;
      if (size.segments % RECENT_NODES == 0) {
        forgetOldRuns();
      }
    }
    return known;
  }

  /**
   * The runs with room for another. As in a size-tiered LSM tree, a run is merged with all newer
   * ones once they outweigh it, so a row is copied a logarithmic number of times.
   */
  private List<TailRun> compactRuns() {
    List<TailRun> compact = compactRuns;
    if (compact == null) {
      compact = runs();
      if (compact.size() >= MAX_RUNS) {
        int first = compact.size() - 2;
        long newer = 0;
        for (int i = compact.size() - 1; i >= 0; i--) {
          first = compact.get(i).weight() <= newer ? Math.min(first, i) : first;
          newer += compact.get(i).weight();
        }
        TailRun merged = TailRun.merge(base().types(), compact.subList(first, compact.size()));
        compact = new ArrayList<>(compact.subList(0, first));
        compact.add(merged);
      }
      compactRuns = compact;
    }
    return compact;
  }

  /** Old nodes would keep every run alive that was ever merged away. They can make theirs again. */
  private void forgetOldRuns() {
    Tail node = this;
    for (int age = 0; age < 2 * RECENT_NODES && !node.isEmpty(); age++) {
      if (age >= RECENT_NODES) {
        node.runs = null;
        node.compactRuns = null;
      }
      node = node.previous();
    }
  }
}
