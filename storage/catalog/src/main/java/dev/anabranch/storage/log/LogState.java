package dev.anabranch.storage.log;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The log's map of keys to values, as it is after the record with this number and id. While a
 * record is being made, the map also has the changes of that record's entries so far.
 *
 * @param since the number of the first record in format 2, which may be the next
 * @param writerFeatures what a driver must know to write the next record
 */
public record LogState(
    long number, String writeId, long since, @Nullable List<String> writerFeatures, LogMap values) {

  /** The state that the record leaves, if {@code values} is the map before it. */
  static LogState after(LogRecord record, LogMap before) {
    LogMap values = record.checkpoint() == null ? before : before.atCheckpointOf(record);
    for (LogRecord.Entry entry : record.entries()) {
      values = values.with(entry.updates());
    }
    return new LogState(
        record.number(), record.writeId(), record.since(), record.writerFeatures(), values);
  }

  LogState with(List<LogRecord.Update> updates) {
    return new LogState(number, writeId, since, writerFeatures, values.with(updates));
  }
}
