package dev.anabranch.database.history;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stored rows that several steps removed, or added, as one source: the columns that their
 * versions share, and then each row's {@link Changes#sequence}.
 */
record DeltaRows(String name, List<Field> fields, List<Part> parts) implements RowSource {
  record Part(RowSource rows, long sequence) {}

  static DeltaRows of(String name, VersionColumns columns, List<Part> parts) {
    List<Field> fields = new ArrayList<>(columns.fields());
    fields.add(Changes.SEQUENCE);
    return new DeltaRows(name, fields, parts);
  }

  @Override
  public double estimatedRows() {
    return parts.stream().mapToDouble(part -> part.rows().estimatedRows()).sum();
  }

  @Override
  public Scan scan(ScanRequest request) {
    List<Integer> stored = request.fields().stream().filter(f -> f < fields.size() - 1).toList();
    ScanRequest inner =
        new ScanRequest(
            stored,
            request.pruning(),
            request.batchRows(),
            request.memory(),
            request.cancellation(),
            request.counters());
    Scans scans = new Scans(request.fields().stream().mapToInt(stored::indexOf).toArray());
    try {
      parts.forEach(part -> scans.add(part.rows().scan(inner), part.sequence()));
    } catch (RuntimeException | Error e) {
      scans.close();
      throw e;
    }
    return scans;
  }

  private record Morsel(Scan scan, int number, Vector sequence) {}

  private static final class Scans implements Scan {
    /** For each requested field, its position in the parts' requests; -1 for the sequence. */
    private final int[] columns;

    private final List<Scan> opened = new ArrayList<>();
    private final List<Morsel> morsels = new ArrayList<>();

    Scans(int[] columns) {
      this.columns = columns;
    }

    void add(Scan scan, long sequence) {
      opened.add(scan);
      Vector value = Values.single(DataType.BIGINT, sequence);
      for (int number = 0; number < scan.morselCount(); number++) {
        morsels.add(new Morsel(scan, number, value));
      }
    }

    @Override
    public int morselCount() {
      return morsels.size();
    }

    @Override
    public Scan.Reader newReader() {
      return new PartReader(this);
    }

    @Override
    public void close() {
      opened.forEach(Scan::close);
    }
  }

  private static final class PartReader implements Scan.Reader {
    private final Scans scans;
    private final Vector sequence = new Vector(DataType.BIGINT);
    private @Nullable Morsel current;
    private Scan.@Nullable Reader reader;

    PartReader(Scans scans) {
      this.scans = scans;
    }

    @Override
    public void open(int morsel) {
      Morsel next = scans.morsels.get(morsel);
      if (reader == null || current == null || current.scan() != next.scan()) {
        close();
        reader = next.scan().newReader();
      }
      current = next;
      reader.open(next.number());
    }

    @Override
    public int advance() {
      return requireNonNull(reader).advance();
    }

    @Override
    public Vector read(int column, int[] rows, int count) {
      if (scans.columns[column] >= 0) {
        return requireNonNull(reader).read(scans.columns[column], rows, count);
      }
      sequence.setConstant(requireNonNull(current).sequence(), count);
      return sequence;
    }

    @Override
    public void close() {
      if (reader != null) {
        reader.close();
        reader = null;
      }
    }
  }
}
