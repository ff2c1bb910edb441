package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.type.Micros;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Encodes refs as keys and values of the log, and decodes them. */
final class RefEntries {
  static final String COMMIT = "commit";
  static final String MERGE = "merge";

  private static final String KEYS = "ref/";

  private RefEntries() {}

  static LogRecord.Update update(String action, @Nullable Ref before, @Nullable Ref after) {
    String key = KEYS + Objects.requireNonNullElse(before, after).name();
    return new LogRecord.Update(action, key, encode(before), encode(after));
  }

  /** All refs, by name. */
  static List<Ref> in(LogState state) {
    return state.values().toMap().entrySet().stream()
        .filter(entry -> entry.getKey().startsWith(KEYS))
        .map(entry -> decode(entry.getKey(), entry.getValue()))
        .toList();
  }

  static Optional<Ref> find(LogState state, String name) {
    return state.values().get(KEYS + name).map(value -> decode(KEYS + name, value));
  }

  static Optional<RefChange> changeIn(LogRecord record) {
    LogRecord.Update update = record.update();
    if (!update.key().startsWith(KEYS)) {
      return Optional.empty();
    }
    Ref from = update.from() == null ? null : decode(update.key(), update.from());
    Ref to = update.to() == null ? null : decode(update.key(), update.to());
    Ref either = Objects.requireNonNullElse(from, to);
    return Optional.of(
        new RefChange(
            record.number(),
            Micros.toInstant(record.time()),
            record.author(),
            update.action(),
            either.name(),
            either.type(),
            from == null ? null : from.hash(),
            to == null ? null : to.hash()));
  }

  static boolean makesCommit(RefChange change) {
    return change.action().equals(COMMIT) || change.action().equals(MERGE);
  }

  private static @Nullable String encode(@Nullable Ref ref) {
    return ref == null ? null : ref.type() + " " + ref.hash();
  }

  private static Ref decode(String key, String value) {
    String[] parts = value.split(" ");
    return new Ref(key.substring(KEYS.length()), Ref.Type.valueOf(parts[0]), new Hash(parts[1]));
  }
}
