package dev.anabranch.database.result;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows on their way to the caller, who must close the stream.
 *
 * @param plain the stream at the bottom of {@code batches}, if that is a plain scan
 */
public record ResultStream(
    List<ResultColumn> columns, BatchStream batches, @Nullable PlainScan plain) {
  public ResultStream(List<ResultColumn> columns, BatchStream batches) {
    this(columns, batches, batches instanceof PlainScan scan ? scan : null);
  }

  /** The same rows, through a stream that passes each batch on as it is. */
  public ResultStream through(BatchStream wrapper) {
    return new ResultStream(columns, wrapper, plain);
  }

  public static ResultStream of(
      List<Field> fields, List<? extends List<? extends @Nullable Object>> rows) {
    Batch batch = Batch.of(fields.stream().map(Field::type).toList(), rows);
    return new ResultStream(
        fields.stream().map(ResultColumn::of).toList(), BatchStream.of(List.of(batch)));
  }
}
