package dev.anabranch.database.system;

import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rows that are made one by one as a scan asks for them, in order. */
record StreamSource(
    String name, List<Field> fields, Supplier<Iterator<List<@Nullable Object>>> rows)
    implements RowSource {
  /**
   * Batches are small, since each row may cost a read and a {@code LIMIT} should stop them early.
   */
  private static final int BATCH_ROWS = 64;

  @Override
  public Scan scan(ScanRequest request) {
    return new Scan() {
      @Override
      public int morselCount() {
        return 1;
      }

      @Override
      public Scan.Reader newReader() {
        return new StreamReader(StreamSource.this, request);
      }
    };
  }

  private static final class StreamReader implements Scan.Reader {
    private final StreamSource source;
    private final ScanRequest request;
    private final List<List<@Nullable Object>> batch = new ArrayList<>();
    private Iterator<List<@Nullable Object>> remaining = Collections.emptyIterator();

    StreamReader(StreamSource source, ScanRequest request) {
      this.source = source;
      this.request = request;
    }

    @Override
    public void open(int morsel) {
      remaining = source.rows().get();
    }

    @Override
    public int advance() {
      batch.clear();
      while (batch.size() < Math.min(BATCH_ROWS, request.batchRows()) && remaining.hasNext()) {
        batch.add(remaining.next());
      }
      return batch.size();
    }

    @Override
    public Vector read(int column, int[] rows, int count) {
      int field = request.fields().get(column);
      Vector values = new Vector(source.fields().get(field).type());
      values.reset(count);
      for (int i = 0; i < count; i++) {
        Values.set(values, i, batch.get(rows[i]).get(field));
      }
      return values;
    }
  }
}
