package dev.anabranch.database.modify.direct;

import dev.anabranch.engine.function.operator.InList;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import dev.anabranch.storage.write.WriteResources;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a table's rows that have some values of a key, on this thread and with no operators. */
public final class KeyScan implements AutoCloseable {
  private final List<Integer> keyColumns;
  private final Cancellation cancellation;
  private final InList[] wanted;
  private final Vector[] columns;
  private final Scan scan;
  private final Scan.Reader reader;
  private final Vector listed = new Vector(DataType.BOOLEAN);
  private int nextMorsel;
  private boolean inMorsel;

  /** {@code read} are the fields to return, and include the key's. */
  public KeyScan(
      RowSource table,
      LookupKey key,
      Set<Object> values,
      List<Integer> read,
      WriteResources resources) {
    List<Field> fields = table.fields();
    this.keyColumns = new ArrayList<>(key.positions());
    keyColumns.replaceAll(read::indexOf);
    this.cancellation = Cancellation.current();
    this.wanted = new InList[key.positions().size()];
    this.columns = new Vector[read.size()];
    List<Pruning> tests = new ArrayList<>();
    for (int i = 0; i < wanted.length; i++) {
      int field = key.positions().get(i);
      List<Object> parts = key.partsOf(values, i);
      wanted[i] = new InList(fields.get(field).type(), parts, false);
      tests.add(
          parts.size() == 1
              ? new Pruning.Compare(field, Pruning.Operator.EQUAL, parts.get(0))
              : new Pruning.In(field, parts));
    }
    Settings settings = resources.settings();
    this.scan =
        table.scan(
            new ScanRequest(
                read,
                settings.flag(Property.DEBUG_PRUNING) ? new Pruning.And(tests) : Pruning.KEEP_ALL,
                Math.max(1, Math.min(settings.count(Property.DEBUG_BATCH_ROWS), Batch.MAX_ROWS)),
                resources.memory(),
                cancellation,
                new ScanCounters()));
    this.reader = scan.newReader();
  }

  int morselCount() {
    return scan.morselCount();
  }

  /**
   * The next rows, or null at the end. With a key of several columns, they may mix parts of
   * different values.
   */
  public @Nullable Batch next() {
    while (inMorsel || nextMorsel < scan.morselCount()) {
      cancellation.check();
      if (!inMorsel) {
        reader.open(nextMorsel++);
      }
      int count = reader.advance();
      inMorsel = count > 0;
      Batch found = inMorsel ? select(count) : null;
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private @Nullable Batch select(int size) {
    int[] rows = Batches.range(0, size);
    int count = size;
    for (int i = 0; i < wanted.length && count > 0; i++) {
      int field = keyColumns.get(i);
      columns[field] = reader.read(field, Vectors.allRows(size), size);
      count = keepListed(wanted[i], columns[field], rows, count);
    }
    if (count == 0) {
      return null;
    }
    for (int field = 0; field < columns.length; field++) {
      if (keyColumns.contains(field)) {
        Vector whole = columns[field];
        columns[field] = new Vector(whole.type());
        Vectors.gather(whole, rows, count, columns[field]);
      } else {
        columns[field] = reader.read(field, rows, count);
      }
    }
    return new Batch(columns, count);
  }

  private int keepListed(InList list, Vector values, int[] rows, int count) {
    Vector flat = values.flat();
    listed.reset(flat.size());
    list.apply(new Vector[] {flat}, listed);
    long[] flags = listed.longs();
    int kept = 0;
    for (int i = 0; i < count; i++) {
      rows[kept] = rows[i];
      kept += flags[rows[i]] != 0 && !flat.isNull(rows[i]) ? 1 : 0;
    }
    return kept;
  }

  @Override
  public void close() {
    try (scan) {
      reader.close();
    }
  }
}
