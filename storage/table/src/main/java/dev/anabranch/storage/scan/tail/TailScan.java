package dev.anabranch.storage.scan.tail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.arrow.array.ArrowRecord;
import dev.anabranch.storage.arrow.array.RowGroupSharing;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.tail.TailRun;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scan of a table's files, and then of some rows of its tail. Those join the last morsel, so that
 * a tail never makes a small scan worth a second thread.
 */
public final class TailScan implements Scan {
  private final Scan files;
  private final List<TailSelection> selections;
  private final TailColumns columns;
  private final ScanRequest request;

  /** The two fields after those of {@code columns} are a row's location and position. */
  public TailScan(
      Scan files, List<TailSelection> selections, TailColumns columns, ScanRequest request) {
    this.files = files;
    this.selections = selections;
    this.columns = columns;
    this.request = request;
  }

  @Override
  public void splitFor(int threads) {
    files.splitFor(threads);
  }

  @Override
  public boolean readsInAnyOrder() {
    return files.readsInAnyOrder();
  }

  @Override
  public int morselCount() {
    return Math.max(1, files.morselCount());
  }

  @Override
  public Scan.Reader newReader() {
    return new TailReader(files.morselCount() == 0 ? null : files.newReader());
  }

  @Override
  public void close() {
    files.close();
  }

  private final class TailReader implements Scan.Reader, RowGroupSharing {
    private final Scan.@Nullable Reader fileReader;
    private final @Nullable Vector[] outputs = new Vector[request.fields().size()];
    private boolean inFiles;
    private int selection;
    private int start;
    private int end;
    private int[] picked = {};

    TailReader(Scan.@Nullable Reader fileReader) {
      this.fileReader = fileReader;
    }

    @Override
    public void open(int morsel) {
      inFiles = fileReader != null;
      if (fileReader != null) {
        fileReader.open(morsel);
      }
      selection = morsel == morselCount() - 1 ? 0 : selections.size();
      end = 0;
    }

    @Override
    public void narrow(Pruning pruning) {
      if (fileReader != null) {
        fileReader.narrow(pruning);
      }
    }

    @Override
    public int advance() {
      if (inFiles) {
        int rows = requireNonNull(fileReader).advance();
        if (rows > 0) {
          return rows;
        }
        inFiles = false;
      }
      for (; selection < selections.size(); selection++, end = 0) {
        start = end;
        end = Math.min(selections.get(selection).count(), start + request.batchRows());
        if (end > start) {
          return end - start;
        }
      }
      return 0;
    }

    @Override
    public Vector read(int column, int[] rows, int count) {
      if (inFiles) {
        return requireNonNull(fileReader).read(column, rows, count);
      }
      TailSelection current = selections.get(selection);
      picked = picked.length < count ? new int[end - start] : picked;
      for (int i = 0; i < count; i++) {
        picked[i] = current.rows()[start + rows[i]];
      }
      int field = request.fields().get(column);
      int width = columns.fields().size();
      Vector output = outputs[column];
      if (output == null) {
        output =
            new Vector(
                field < width
                    ? columns.type(field)
                    : field == width ? DataType.VARCHAR : DataType.BIGINT);
        outputs[column] = output;
      }
      if (field < width) {
        columns.read(field, current.run().rows(), picked, count, output);
      } else if (field == width) {
        readLocations(current.run(), count, output);
      } else {
        output.reset(count);
        for (int i = 0; i < count; i++) {
          output.longs()[i] = current.run().position(picked[i]);
        }
      }
      return output;
    }

    @Override
    public @Nullable ArrowRecord takeRowGroup() {
      return inFiles && fileReader instanceof RowGroupSharing sharing
          ? sharing.takeRowGroup()
          : null;
    }

    private void readLocations(TailRun run, int count, Vector output) {
      output.reset(count);
      for (int i = 0; i < count; i++) {
        String location = run.location(picked[i]);
        if (i > 0 && location.equals(run.location(picked[i - 1]))) {
          output.starts()[i] = output.starts()[i - 1];
          output.lengths()[i] = output.lengths()[i - 1];
        } else {
          byte[] bytes = location.getBytes(UTF_8);
          output.setBytes(i, bytes, 0, bytes.length);
        }
      }
    }

    @Override
    public void close() {
      if (fileReader != null) {
        fileReader.close();
      }
    }
  }
}
