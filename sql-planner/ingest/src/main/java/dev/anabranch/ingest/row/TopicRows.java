package dev.anabranch.ingest.row;

import dev.anabranch.storage.feed.TopicReader;
import dev.anabranch.storage.feed.TopicReader.Message;
import dev.anabranch.storage.text.JsonRecords;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Makes batches of a partition's JSON records. */
public record TopicRows(
    TopicReader.Messages messages, JsonRows rows, RowBatch batch, LoadOutcome outcome)
    implements BatchStream {
  @Override
  public @Nullable Batch next() {
    batch.clear();
    while (!batch.isFull()) {
      Message message = messages.next();
      if (message == null) {
        break;
      }
      try {
        rows.fill(() -> JsonRecords.parse(message.value()), batch);
        batch.endRow();
      } catch (BadRow bad) {
        batch.dropRow();
        outcome.reject(
            bad,
            "offset",
            message.offset(),
            () -> new String(message.value(), StandardCharsets.UTF_8));
      }
    }
    outcome.accept(batch.size());
    return batch.size() == 0 ? null : batch.finish();
  }

  @Override
  public void close() {
    messages.close();
  }
}
