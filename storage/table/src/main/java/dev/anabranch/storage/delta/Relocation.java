package dev.anabranch.storage.delta;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.scan.TableSource.FileRows;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.RowSources;
import dev.anabranch.storage.tail.Segment;
import dev.anabranch.storage.tail.TailCodec;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Finds rows again after a flush or a compaction has moved them. A moved row is matched by its
 * values to one of the rows that arrived. If several are equal it takes any, since nothing can tell
 * them apart.
 *
 * @param from holds the same rows as {@code to}, and has the same fields
 */
public record Relocation(TableSource from, TableSource to, MemoryBudget memory) {
  private static final int BATCH_ROWS = 1024;

  private record Address(String location, int position) {}

  /** The same segments, but removing the rows where they are now. */
  public List<Segment> ofSegments(List<Segment> segments) {
    List<Map<String, RoaringBitmap>> moved =
        apply(segments.stream().map(Segment::removed).toList());
    List<Segment> relocated = new ArrayList<>();
    for (Segment segment : segments) {
      relocated.add(new Segment(segment.location(), segment.rows(), moved.get(relocated.size())));
    }
    return relocated;
  }

  /** Translates disjoint sets of positions. Those in a place that {@code from} lacks stay. */
  public List<Map<String, RoaringBitmap>> apply(List<Map<String, RoaringBitmap>> sets) {
    Set<String> locations = new HashSet<>();
    sets.forEach(set -> locations.addAll(set.keySet()));
    to.filesAt(locations).forEach(kept -> locations.remove(kept.file().location()));
    List<FileRows> gone = new ArrayList<>();
    for (LiveFile file : from.filesAt(locations)) {
      RoaringBitmap positions = new RoaringBitmap();
      sets.forEach(
          set -> positions.or(set.getOrDefault(file.file().location(), new RoaringBitmap())));
      gone.add(new FileRows(file.file(), positions));
    }
    if (gone.isEmpty()) {
      return sets;
    }
    Map<Address, Address> moves = match(from.only(from.name(), gone));
    return sets.stream().map(set -> translate(set, moves)).toList();
  }

  private Map<Address, Address> match(RowSource gone) {
    try (MemoryBudget deletes = memory.child()) {
      Map<Address, Address> moves = match(gone, inNewPlaces(deletes));
      if (moves == null) {
        // A merge may have removed the moved copy of a row, and brought back an equal one.
        moves = match(gone, TableDelta.between(from, to, deletes).added());
      }
      if (moves == null) {
        throw SqlState.INTERNAL.error("A row of %s was not found after it had moved.", from.name());
      }
      return moves;
    }
  }

  /** The rows in files and segments that are new. This does not walk the long tail of a flush. */
  private RowSource inNewPlaces(MemoryBudget deletes) {
    TableDelta delta = TableDelta.between(from.withoutTail(), to, deletes);
    Set<String> places = new HashSet<>();
    delta.changes().stream()
        .filter(change -> change.from() == null)
        .forEach(change -> places.add(change.location()));
    Set<String> segments = new HashSet<>(places);
    segments.removeIf(location -> !Segment.isSegment(location));
    from.filesAt(segments).forEach(old -> places.remove(old.file().location()));
    return to.only(
        to.name(),
        delta.changes().stream()
            .filter(change -> places.contains(change.location()))
            .map(
                change ->
                    new FileRows(requireNonNull(change.to()).file(), delta.addedPositions(change)))
            .filter(rows -> !rows.positions().isEmpty())
            .toList());
  }

  /** Null if one of the rows has no match. */
  private @Nullable Map<Address, Address> match(RowSource gone, RowSource arrived) {
    Map<ByteBuffer, Queue<Address>> unmatched = new HashMap<>();
    forEachRow(
        gone,
        (values, address) ->
            unmatched.computeIfAbsent(values, key -> new ArrayDeque<>()).add(address.get()));
    Map<Address, Address> moves = new HashMap<>();
    forEachRow(
        arrived,
        (values, address) -> {
          Queue<Address> equal = unmatched.get(values);
          if (equal != null && !equal.isEmpty()) {
            moves.put(equal.remove(), address.get());
          }
        });
    return unmatched.values().stream().allMatch(Queue::isEmpty) ? moves : null;
  }

  private void forEachRow(RowSource rows, BiConsumer<ByteBuffer, Supplier<Address>> action) {
    int width = rows.fields().size() - TableSource.HIDDEN_FIELDS.size();
    RowSources.forEachBatch(
        rows,
        rows.fields().size(),
        BATCH_ROWS,
        memory,
        batch -> {
          Vector[] values =
              Arrays.stream(batch.columns(), 0, width).map(Vector::flat).toArray(Vector[]::new);
          for (int i = 0; i < batch.size(); i++) {
            int row = i;
            action.accept(
                TailCodec.identityOf(values, row),
                () ->
                    new Address(
                        (String) requireNonNull(Values.get(batch.column(width), row)),
                        (int) batch.column(width + 1).flat().longs()[row]));
          }
        });
  }

  private static Map<String, RoaringBitmap> translate(
      Map<String, RoaringBitmap> set, Map<Address, Address> moves) {
    Map<String, RoaringBitmap> translated = new HashMap<>();
    set.forEach(
        (location, positions) -> {
          if (positions.isEmpty() || !moves.containsKey(new Address(location, positions.first()))) {
            translated.put(location, positions);
            return;
          }
          for (int position : positions.toArray()) {
            Address now = requireNonNull(moves.get(new Address(location, position)));
            translated
                .computeIfAbsent(now.location(), key -> new RoaringBitmap())
                .add(now.position());
          }
        });
    return translated;
  }
}
