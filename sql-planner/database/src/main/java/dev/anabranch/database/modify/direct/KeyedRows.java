package dev.anabranch.database.modify.direct;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.modify.TableEdit;
import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The part of a table that some executions can reach by their keys, held in memory while they
 * change it. Rows are only ever added or marked as removed, and each is known by its number.
 */
final class KeyedRows implements AutoCloseable {
  private static final int ROWS_PER_BATCH = 2048;

  /** A scan of more morsels than this is worth several threads, unless an index has its key. */
  private static final int MOST_MORSELS = 8;

  private static final long UNRESERVED_BYTES = 64 << 10;
  private static final long MOST_BYTES = 64 << 20;

  /** What the maps take for a row, with a short key. */
  private static final int BYTES_PER_ROW = 160;

  private final List<DataType> types;
  private final List<LookupKey> keys;
  private final QueryContext context;
  private final Vector[] columns;

  /** Where the stored rows are, which come first. */
  private final Vector files = new Vector(DataType.VARCHAR);

  private final Vector positions = new Vector(DataType.BIGINT);
  private final BitSet removed = new BitSet();

  /** For each key, the rows that have each of the values that are asked for. */
  private final List<Map<Object, List<Integer>>> byValue = new ArrayList<>();

  private MemoryBudget.@Nullable Reservation reservation;

  KeyedRows(List<DataType> types, List<LookupKey> keys, QueryContext context) {
    this.types = types;
    this.keys = keys;
    this.context = context;
    this.columns = Batches.newVectors(types);
    while (byValue.size() < keys.size()) {
      byValue.add(new HashMap<>());
    }
  }

  /** Call it before {@link #load}, for every value that is to be looked up. */
  void want(int key, Object value) {
    byValue.get(key).putIfAbsent(value, new ArrayList<>(1));
  }

  /** Reads the wanted rows. Returns false if a plan with operators would do better. */
  boolean load(RowSource table) {
    List<Integer> everyField = new ArrayList<>(table.fields().size());
    while (everyField.size() < table.fields().size()) {
      everyField.add(everyField.size());
    }
    for (int key = 0; key < keys.size(); key++) {
      Set<Object> values = byValue.get(key).keySet();
      if (values.isEmpty()) {
        continue;
      }
      try (KeyScan scan =
          new KeyScan(table, keys.get(key), values, everyField, WritePlans.resources(context))) {
        if (values.size() == 1 && !keys.get(key).unique() && scan.morselCount() > MOST_MORSELS) {
          return false;
        }
        long mostRows = size() + ROWS_PER_BATCH + 16L * values.size();
        for (Batch found = scan.next(); found != null; found = scan.next()) {
          store(found, key);
          if (size() > mostRows || !hasRoom(0)) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private void store(Batch found, int key) {
    int[] kept = new int[found.size()];
    int count = 0;
    for (int row = 0; row < found.size(); row++) {
      List<Integer> alike = byValue.get(key).get(keys.get(key).valueIn(found.columns(), row));
      if (alike != null) {
        alike.add(size() + count);
        kept[count++] = row;
      }
    }
    Batches.append(found.columns(), kept, count, columns);
    Vectors.append(found.column(columns.length), kept, count, files);
    Vectors.append(found.column(columns.length + 1), kept, count, positions);
  }

  /** Whether the budget covers what it holds, and {@code more} bytes that its user does. */
  boolean hasRoom(long more) {
    long bytes =
        more
            + Batches.retainedBytes(columns)
            + files.retainedBytes()
            + (long) size() * BYTES_PER_ROW;
    if (bytes <= (reservation == null ? UNRESERVED_BYTES : reservation.bytes())) {
      return true;
    } else if (reservation == null) {
      reservation = context.memory().reservation("the rows that are changed by key");
    }
    // Leave half of the budget for writing the rows.
    return bytes <= Math.min(MOST_BYTES, context.memory().limit() / 2)
        && reservation.tryResize(bytes + bytes / 4);
  }

  private int size() {
    return columns[0].size();
  }

  /** The rows that now have a wanted value. */
  int[] find(int key, @Nullable Object value) {
    List<Integer> alike = byValue.get(key).get(value);
    if (alike == null) {
      return new int[0];
    }
    alike.removeIf(removed::get);
    int[] rows = new int[alike.size()];
    for (int i = 0; i < rows.length; i++) {
      rows[i] = alike.get(i);
    }
    return rows;
  }

  /** Flat copies of some rows. */
  Vector[] copyOf(int[] rows) {
    Vector[] copies = Batches.newVectors(types);
    Batches.append(columns, rows, rows.length, copies);
    return copies;
  }

  void remove(int[] rows) {
    for (int row : rows) {
      removed.set(row);
    }
  }

  void add(Batch rows) {
    for (int key = 0; key < keys.size(); key++) {
      for (int row = 0; row < rows.size(); row++) {
        List<Integer> alike = byValue.get(key).get(keys.get(key).valueIn(rows.columns(), row));
        if (alike != null) {
          alike.add(size() + row);
        }
      }
    }
    Batches.append(rows.columns(), Vectors.allRows(rows.size()), rows.size(), columns);
  }

  /** Gives the edit the net change: a row that was added and removed again is never written. */
  void writeTo(TableEdit edit) {
    int[] rows = new int[size()];
    int count = 0;
    for (int row = 0; row < files.size(); row++) {
      rows[count] = row;
      count += removed.get(row) ? 1 : 0;
    }
    if (count > 0) {
      Vector[] places = {new Vector(files.type()), new Vector(positions.type())};
      Batches.gather(new Vector[] {files, positions}, rows, count, places);
      edit.deletedRows().add(places[0], places[1], count, new int[count]);
    }
    List<Batch> added = new ArrayList<>();
    for (int row = files.size(); row < size(); ) {
      for (count = 0; count < ROWS_PER_BATCH && row < size(); row++) {
        rows[count] = row;
        count += removed.get(row) ? 0 : 1;
      }
      if (count > 0) {
        added.add(Batches.gather(columns, rows, count, Batches.newVectors(types)));
      }
    }
    edit.write(added);
  }

  @Override
  public void close() {
    if (reservation != null) {
      reservation.close();
    }
  }
}
