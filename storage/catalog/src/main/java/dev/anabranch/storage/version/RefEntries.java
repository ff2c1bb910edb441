package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.type.Micros;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Encodes refs as keys and values of the log, and decodes them. */
final class RefEntries {
  static final String COMMIT = "commit";
  static final String MERGE = "merge";

  private static final String KEYS = "ref/";
  private static final String PROTECTED = "protected";
  private static final String EXPIRES = "expires=";
  private static final String ASSIGNED = "assigned=";

  private RefEntries() {}

  static String keyOf(String name) {
    return KEYS + name;
  }

  static String nameOf(String key) {
    return key.substring(KEYS.length());
  }

  /** Points the ref to {@code after}, or drops it. Words that a newer driver added are kept. */
  static LogRecord.Update update(String action, LogState state, String name, @Nullable Ref after) {
    String key = keyOf(name);
    String before = state.values().get(key).orElse(null);
    String value = after == null ? null : encode(after, before);
    if (after != null
        && before != null
        && !action.equals(COMMIT)
        && !action.equals(MERGE)
        && !decode(key, before).hash().equals(after.hash())) {
      value =
          encode(after, before.replaceFirst(" " + ASSIGNED + "[0-9]+", ""))
              + " "
              + ASSIGNED
              + Micros.of(Instant.now());
    }
    return new LogRecord.Update(action, key, before, value);
  }

  /** See {@link VersionStore#assignedAt}. */
  static Optional<Instant> assignedAt(LogState state, String name) {
    return state.values().get(keyOf(name)).stream()
        .flatMap(value -> Stream.of(value.split(" ")))
        .filter(word -> word.startsWith(ASSIGNED))
        .map(word -> Micros.toInstant(Long.parseLong(word.substring(ASSIGNED.length()))))
        .findAny();
  }

  private static String encode(Ref ref, @Nullable String before) {
    StringBuilder value = new StringBuilder().append(ref.type()).append(' ').append(ref.hash());
    if (ref.isProtected()) {
      value.append(' ').append(PROTECTED);
    }
    if (ref.expires() != null) {
      value.append(' ').append(EXPIRES).append(Micros.of(ref.expires()));
    }
    String[] words = before == null ? new String[0] : before.split(" ");
    for (int i = 2; i < words.length; i++) {
      if (!words[i].equals(PROTECTED) && !words[i].startsWith(EXPIRES)) {
        value.append(' ').append(words[i]);
      }
    }
    return value.toString();
  }

  /** All refs, by name. */
  static List<Ref> in(LogState state) {
    return state.values().startingWith(KEYS).entrySet().stream()
        .map(entry -> decode(entry.getKey(), entry.getValue()))
        .toList();
  }

  static Optional<Ref> find(LogState state, String name) {
    String key = keyOf(name);
    return state.values().get(key).map(value -> decode(key, value));
  }

  static Ref requireBranch(LogState state, String name) {
    return find(state, name)
        .orElseThrow(() -> VersionStore.unknownRef(name, in(state)))
        .requireBranch();
  }

  /** In the order in which they were made. */
  static List<RefChange> changesIn(LogRecord record) {
    List<RefChange> changes = new ArrayList<>();
    for (LogRecord.Entry entry : record.entries()) {
      for (LogRecord.Update update : entry.updates()) {
        if (update.key().startsWith(KEYS)) {
          changes.add(changeOf(record, entry.author(), update));
        }
      }
    }
    return changes;
  }

  private static RefChange changeOf(LogRecord record, String author, LogRecord.Update update) {
    Ref from = update.from() == null ? null : decode(update.key(), update.from());
    Ref to = update.to() == null ? null : decode(update.key(), update.to());
    Ref either = Objects.requireNonNullElse(from, to);
    return new RefChange(
        record.number(),
        Micros.toInstant(record.time()),
        author,
        update.action(),
        either.name(),
        either.type(),
        from == null ? null : from.hash(),
        to == null ? null : to.hash());
  }

  static boolean makesCommit(RefChange change) {
    return change.action().equals(COMMIT) || change.action().equals(MERGE);
  }

  private static Ref decode(String key, String value) {
    String[] parts = value.split(" ");
    boolean isProtected = false;
    Instant expires = null;
    for (int i = 2; i < parts.length; i++) {
      isProtected |= parts[i].equals(PROTECTED);
      if (parts[i].startsWith(EXPIRES)) {
        expires = Micros.toInstant(Long.parseLong(parts[i].substring(EXPIRES.length())));
      }
    }
    return new Ref(
        nameOf(key), Ref.Type.valueOf(parts[0]), new Hash(parts[1]), isProtected, expires);
  }
}
