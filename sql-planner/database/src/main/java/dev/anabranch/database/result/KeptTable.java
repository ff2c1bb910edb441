package dev.anabranch.database.result;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.result.KeptRows.Page;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Kept rows as a table, which any number of statements can scan until it is closed. */
public final class KeptTable implements RowSource, AutoCloseable {
  private static final int MORSEL_ROWS = 1 << 16;

  private final String name;
  private final List<Field> fields;
  private final KeptRows rows;
  private final long size;
  private volatile boolean closed;

  /** It takes the rows over, and no more may be added. */
  public KeptTable(String name, List<Field> fields, KeptRows rows) {
    this.name = name;
    this.fields = List.copyOf(fields);
    this.rows = rows;
    this.size = rows.size();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public double estimatedRows() {
    return (double) size;
  }

  @Override
  public Scan scan(ScanRequest request) {
    return new Scan() {
      @Override
      public int morselCount() {
        return Math.toIntExact((size + MORSEL_ROWS - 1) / MORSEL_ROWS);
      }

      @Override
      public Scan.Reader newReader() {
        return new PageReader(request);
      }
    };
  }

  private final class PageReader implements Scan.Reader {
    private final ScanRequest request;
    private final Vector[] outputs;
    private final int[] positions;
    private @Nullable Page page;
    private long start;
    private long next;
    private long end;

    PageReader(ScanRequest request) {
      this.request = request;
      this.positions = new int[request.batchRows()];
      this.outputs =
          request.fields().stream()
              .map(field -> new Vector(fields.get(field).type()))
              .toArray(Vector[]::new);
    }

    @Override
    public void open(int morsel) {
      next = (long) morsel * MORSEL_ROWS;
      end = Math.min(size, next + MORSEL_ROWS);
    }

    @Override
    public int advance() {
      start = next;
      if (start == end) {
        return 0;
      } else if (closed) {
        throw SqlState.OBJECT_CLOSED.error(
            "The table %s was unregistered while it was being read.", name);
      }
      if (page == null || !page.holds(start)) {
        page = rows.pageOf(start);
      }
      next =
          Math.min(Math.min(end, start + request.batchRows()), page.start() + page.rows().size());
      return (int) (next - start);
    }

    @Override
    public Vector read(int column, int[] wanted, int count) {
      Page current = requireNonNull(page);
      int first = (int) (start - current.start());
      for (int i = 0; i < count; i++) {
        positions[i] = first + wanted[i];
      }
      Vectors.gather(
          current.rows().column(request.fields().get(column)), positions, count, outputs[column]);
      return outputs[column];
    }
  }

  @Override
  public void close() {
    closed = true;
    rows.close();
  }
}
