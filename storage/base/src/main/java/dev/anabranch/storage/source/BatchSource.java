package dev.anabranch.storage.source;

import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that are already in memory, as flat batches of any length. Each batch is a morsel. */
public record BatchSource(String name, List<Field> fields, List<Batch> batches)
    implements RowSource {
  public static BatchSource ofRows(
      String name, List<Field> fields, List<? extends List<? extends @Nullable Object>> rows) {
    return new BatchSource(
        name, fields, List.of(Batch.of(fields.stream().map(Field::type).toList(), rows)));
  }

  @Override
  public double estimatedRows() {
    return batches.stream().mapToDouble(Batch::size).sum();
  }

  @Override
  public Scan scan(ScanRequest request) {
    return new Scan() {
      @Override
      public int morselCount() {
        return batches.size();
      }

      @Override
      public Scan.Reader newReader() {
        return new SliceReader(BatchSource.this, request);
      }
    };
  }

  private static final class SliceReader implements Scan.Reader {
    private final BatchSource source;
    private final ScanRequest request;
    private final Vector[] outputs;
    private int[] positions = {};
    private int morsel;
    private int start;
    private int end;

    SliceReader(BatchSource source, ScanRequest request) {
      this.source = source;
      this.request = request;
      this.outputs = new Vector[request.fields().size()];
      for (int i = 0; i < outputs.length; i++) {
        outputs[i] = new Vector(source.fields().get(request.fields().get(i)).type());
      }
    }

    @Override
    public void open(int morsel) {
      this.morsel = morsel;
      end = 0;
    }

    @Override
    public int advance() {
      start = end;
      end = Math.min(source.batches().get(morsel).size(), start + request.batchRows());
      return end - start;
    }

    @Override
    public Vector read(int column, int[] rows, int count) {
      if (positions.length < count) {
        positions = new int[end - start];
      }
      for (int i = 0; i < count; i++) {
        positions[i] = start + rows[i];
      }
      Vector whole = source.batches().get(morsel).column(request.fields().get(column));
      Vectors.gather(whole, positions, count, outputs[column]);
      return outputs[column];
    }
  }
}
