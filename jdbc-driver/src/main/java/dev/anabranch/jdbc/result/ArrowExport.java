package dev.anabranch.jdbc.result;

import dev.anabranch.database.result.PlainScan;
import dev.anabranch.jdbc.arrow.ArrowResult;
import dev.anabranch.jdbc.call.JdbcCalls;
import dev.anabranch.storage.arrow.ArrowBatches;
import dev.anabranch.storage.arrow.array.ArrowRecord;
import dev.anabranch.storage.arrow.array.RecordStream;
import dev.anabranch.storage.arrow.ipc.IpcOutput;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.BatchStream;
import java.io.InputStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** A result set's rows as Arrow. {@code claim} fails unless they are still to be had. */
record ArrowExport(ResultCursor cursor, ResultSet result, JdbcCalls.Action claim)
    implements ArrowResult {
  @Override
  public ArrowReader reader() throws SQLException {
    return JdbcCalls.get(() -> new ArrowBatches(fields(), records(), false));
  }

  @Override
  public ArrowReader sharedReader() throws SQLException {
    return JdbcCalls.get(() -> new ArrowBatches(fields(), records(), true));
  }

  @Override
  public InputStream stream() throws SQLException {
    return JdbcCalls.get(() -> new IpcOutput(fields(), records(), false));
  }

  private List<Field> fields() {
    return cursor.columns().stream()
        .map(column -> new Field(column.label(), column.type()))
        .toList();
  }

  private RecordStream records() throws SQLException {
    claim.run();
    BatchStream batches = new WholeBatches(cursor, result);
    PlainScan plain = cursor.restartAsArrow();
    if (plain == null) {
      return RecordStream.of(batches);
    }
    return new RecordStream() {
      @Override
      public @Nullable ArrowRecord next() {
        return batches.next() == null ? null : plain.take();
      }

      @Override
      public void close() {
        batches.close();
      }
    };
  }
}
