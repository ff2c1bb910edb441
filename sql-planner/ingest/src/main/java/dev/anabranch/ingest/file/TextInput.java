package dev.anabranch.ingest.file;

import dev.anabranch.ingest.row.BadRow;
import dev.anabranch.ingest.row.JsonRows;
import dev.anabranch.ingest.row.RowBatch;
import dev.anabranch.ingest.row.SourceColumns;
import dev.anabranch.storage.text.Chunk;
import dev.anabranch.storage.text.Chunker;
import dev.anabranch.storage.text.ExternalFile;
import dev.anabranch.storage.text.FileFormat;
import dev.anabranch.storage.text.FileText;
import dev.anabranch.storage.text.JsonRecords;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A CSV or JSON file. It is read and split into chunks sequentially, by whichever thread needs the
 * next one, and the chunks are parsed in parallel. Part n is chunk n. The number of parts is an
 * estimate, so the last part takes all remaining chunks.
 */
final class TextInput implements FileInput {
  private static final int TYPICAL_GZIP_RATIO = 6;

  /** A cursor over records. */
  interface Records {
    boolean next();

    long line();

    String text();

    /** Sets each column of the batch's current row, or throws a {@link BadRow}. */
    void fill(RowBatch batch);
  }

  private final FileOutcome outcome;
  private final int parts;
  private final FileText text;
  private final Chunker chunker;
  private final Map<Integer, Chunk> waiting = new HashMap<>();
  private @Nullable Function<Chunk, Records> parser;
  private @Nullable Records document;
  private @Nullable RuntimeException failure;
  private int chunksCut;

  TextInput(FileOutcome outcome, ReadSpec reading) {
    ExternalFile file = outcome.file();
    this.outcome = outcome;
    this.parts = parts(file);
    this.text = new FileText(file, reading.format(), reading.evaluation().cancellation());
    this.chunker = new Chunker(text, file.size());
    try {
      SourceColumns source = reading.of(file);
      if (reading.format().typeOf(file.location()) == FileFormat.Type.CSV) {
        CsvColumns columns =
            CsvColumns.find(chunker, reading, source, file.location()).orElse(null);
        parser = columns == null ? null : chunk -> new CsvRows(chunk, columns);
      } else if (JsonRecords.areObjects(chunker)) {
        parser = chunk -> json(JsonRecords.of(chunk), source);
      } else {
        document = json(JsonRecords.ofDocument(chunker, text), source);
      }
    } catch (RuntimeException e) {
      text.close();
      throw e;
    }
  }

  static int parts(ExternalFile file) {
    long chars = file.size() * (FileFormat.isCompressed(file.location()) ? TYPICAL_GZIP_RATIO : 1);
    return Math.toIntExact(1 + (chars + chars / 16) / Chunker.CHUNK_CHARS);
  }

  private static Records json(JsonRecords records, SourceColumns source) {
    JsonRows rows = new JsonRows(source);
    return new Records() {
      @Override
      public boolean next() {
        return records.next();
      }

      @Override
      public long line() {
        return records.line();
      }

      @Override
      public String text() {
        return records.text();
      }

      @Override
      public void fill(RowBatch batch) {
        rows.fill(records::value, batch);
      }
    };
  }

  private synchronized @Nullable Chunk take(int number) {
    while (chunksCut <= number) {
      if (failure != null) {
        throw failure;
      }
      try {
        Chunk chunk = chunker.next();
        if (chunk == null) {
          break;
        }
        waiting.put(chunksCut++, chunk);
      } catch (RuntimeException e) {
        failure = e;
      }
    }
    return waiting.remove(number);
  }

  @Override
  public BatchStream read(int part, RowBatch batch) {
    boolean last = part == parts - 1;
    return new BatchStream() {
      private int nextChunk = part;
      private @Nullable Records records = last ? document : null;

      @Override
      public @Nullable Batch next() {
        while (records != null || openChunk()) {
          batch.clear();
          if (!fill(Objects.requireNonNull(records), batch)) {
            records = null;
          }
          if (batch.size() > 0) {
            return batch.finish();
          }
        }
        if (last) {
          outcome.readAll(checksum());
        }
        return null;
      }

      private boolean openChunk() {
        if (parser != null && (last || nextChunk == part)) {
          Chunk chunk = take(nextChunk++);
          records = chunk == null ? null : parser.apply(chunk);
        }
        return records != null;
      }
    };
  }

  private synchronized String checksum() {
    return text.checksum();
  }

  /** Fills the batch, and returns whether more records may remain. */
  private boolean fill(Records records, RowBatch batch) {
    while (!batch.isFull()) {
      if (!records.next()) {
        return false;
      }
      try {
        records.fill(batch);
        batch.endRow();
      } catch (BadRow bad) {
        batch.dropRow();
        outcome.reject(bad, "line", records.line(), records::text);
      }
    }
    return true;
  }

  @Override
  public synchronized void close() {
    text.close();
  }
}
