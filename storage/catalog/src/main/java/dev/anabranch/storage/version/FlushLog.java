package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.log.NumberedLog;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;

/** Notes in the log where a state of a table has been stored. */
public record FlushLog(NumberedLog log) {
  /**
   * Sets the key, unless another flush has, and returns whether it did. Either way, the log has
   * been read that far afterwards.
   *
   * @param value is given the number of the record that will hold it
   * @param source the state whose files the flush used; a vacuum must not have overtaken it
   * @param beside gives another update for the same record, or none if the flush is out of date and
   *     must not be noted
   */
  public boolean record(
      String key,
      LongFunction<String> value,
      CatalogState source,
      Function<LogState, Optional<LogRecord.Update>> beside) {
    return !log.appendAll(
            Cancellation.current(),
            state -> {
              if (state.values().get(key).isPresent()) {
                return List.of();
              }
              Horizon.in(state).requireFilesRetained(source);
              LogRecord.Update note =
                  new LogRecord.Update("flush", key, null, value.apply(state.number() + 1));
              return beside.apply(state).map(other -> List.of(note, other)).orElse(List.of());
            })
        .isEmpty();
  }

  /** The notes whose keys start so, as far as the log has been read. */
  public Map<String, String> startingWith(String prefix) {
    return log.lastKnown().values().startingWith(prefix);
  }

  /** Removes these notes, and returns how many were still there. */
  public int drop(Set<String> keys, Cancellation cancellation) {
    return log.appendAll(
            cancellation,
            state -> keys.stream().flatMap(key -> removal(key, state).stream()).toList())
        .size();
  }

  private static Optional<LogRecord.Update> removal(String key, LogState state) {
    return state.values().get(key).map(value -> new LogRecord.Update("vacuum", key, value, null));
  }
}
