package dev.anabranch.ingest.file;

import dev.anabranch.ingest.row.BatchScan;
import dev.anabranch.ingest.row.RowBatch;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.io.Reader;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A parallel scan of files, with a morsel for each part. A file is opened when its first part
 * starts, and closed when its last part ends.
 */
public final class FilesScan implements Scan {
  private static final int TYPICAL_ROW_BYTES = 100;

  private final ReadSpec reading;
  private final ScanRequest request;
  private final Runnable onClose;
  private final NavigableMap<Integer, SharedFile> byFirstMorsel = new TreeMap<>();
  private final int morselCount;

  public FilesScan(
      List<FileOutcome> files, ReadSpec reading, ScanRequest request, Runnable onClose) {
    this.reading = reading;
    this.request = request;
    this.onClose = onClose;
    int morsels = 0;
    for (FileOutcome outcome : files) {
      SharedFile file = new SharedFile(outcome);
      byFirstMorsel.put(morsels, file);
      morsels = Math.addExact(morsels, file.partsLeft);
    }
    this.morselCount = morsels;
    request.counters().addRead(ScanCounters.Unit.FILES, files.size());
  }

  public static double estimatedRows(double bytes) {
    return 1 + bytes / TYPICAL_ROW_BYTES;
  }

  @Override
  public int morselCount() {
    return morselCount;
  }

  @Override
  public Reader newReader() {
    RowBatch batch = new RowBatch(reading.columns(), request.batchRows());
    return new BatchScan(
        request,
        morsel -> {
          Map.Entry<Integer, SharedFile> file =
              Objects.requireNonNull(byFirstMorsel.floorEntry(morsel));
          return new Part(file.getValue(), morsel - file.getKey(), batch);
        });
  }

  @Override
  public void close() {
    try {
      byFirstMorsel.values().forEach(SharedFile::close);
    } finally {
      onClose.run();
    }
  }

  private final class SharedFile {
    private final FileOutcome outcome;
    private final boolean typed;
    private int partsLeft;
    private @Nullable FileInput input;

    SharedFile(FileOutcome outcome) {
      this.outcome = outcome;
      this.typed = !reading.format().typeOf(outcome.file().location()).isText();
      this.partsLeft = typed ? TypedInput.parts(outcome.file()) : TextInput.parts(outcome.file());
    }

    synchronized FileInput input() {
      if (input == null) {
        input = typed ? new TypedInput(outcome, reading, request) : new TextInput(outcome, reading);
      }
      return input;
    }

    synchronized void endPart() {
      if (--partsLeft == 0) {
        close();
      }
    }

    synchronized void close() {
      if (input != null) {
        input.close();
        input = null;
      }
    }
  }

  private static final class Part implements BatchStream {
    private final SharedFile file;
    private final int number;
    private final RowBatch batch;
    private @Nullable BatchStream rows;

    Part(SharedFile file, int number, RowBatch batch) {
      this.file = file;
      this.number = number;
      this.batch = batch;
    }

    @Override
    public @Nullable Batch next() {
      try {
        if (file.outcome.isUnreadable()) {
          return null;
        }
        rows = rows == null ? file.input().read(number, batch) : rows;
        Batch next = rows.next();
        file.outcome.accept(next == null ? 0 : next.size());
        return next;
      } catch (AnabranchException e) {
        file.outcome.fail(e);
        return null;
      }
    }

    @Override
    public void close() {
      if (rows != null) {
        rows.close();
      }
      file.endPart();
    }
  }
}
