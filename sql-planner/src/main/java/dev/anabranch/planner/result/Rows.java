package dev.anabranch.planner.result;

import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows on their way to the caller, who must close the stream. */
public record Rows(List<ResultColumn> columns, BatchStream batches) {
  public static Rows of(List<Field> fields, List<? extends List<? extends @Nullable Object>> rows) {
    Batch batch = Batch.of(fields.stream().map(Field::type).toList(), rows);
    return new Rows(fields.stream().map(ResultColumn::of).toList(), BatchStream.of(List.of(batch)));
  }
}
