package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.NumberedLog;
import java.util.Optional;
import java.util.function.LongFunction;

/** Notes in the log where a state of a table has been stored. */
public record FlushLog(NumberedLog log) {
  /**
   * Sets the key, unless another flush has. Either way, the log has been read that far afterwards.
   *
   * @param value is given the number of the record that will hold it
   * @param source the state whose files the flush used; a vacuum must not have overtaken it
   */
  public void record(String key, LongFunction<String> value, CatalogState source) {
    log.append(
        Cancellation.current(),
        state -> {
          if (state.values().get(key).isPresent()) {
            return Optional.empty();
          }
          RetentionPlanner.horizonOf(state, log).requireFilesRetained(source);
          return Optional.of(
              new LogRecord.Update("flush", key, null, value.apply(state.number() + 1)));
        });
  }
}
