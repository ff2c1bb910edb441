package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TailPointer;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/**
 * The log's note that a state of a table, which has a tail, is also stored as plain Iceberg. No
 * commit changes: whoever loads the state from then on gets those files in its place.
 *
 * @param number the log record that holds the note
 * @param path the metadata file, relative to the warehouse's root
 */
public record Flush(long number, String path) {
  /** What all their keys start with. */
  public static final String KEYS = "#stored/";

  public static String keyOf(MetadataPointer handle) {
    return KEYS + Hash.of(handle.toString().getBytes(StandardCharsets.UTF_8));
  }

  public static Optional<Flush> find(LogState state, MetadataPointer handle) {
    // Every statement asks, and the answer changes only with a flush.
    TailPointer tail = handle.tail();
    Object stamp = state.values().mappingsStamp();
    if (tail == null || tail.isUnflushed(handle.path(), stamp)) {
      return Optional.empty();
    }
    Optional<Flush> found = state.values().get(keyOf(handle)).map(Flush::parse);
    if (found.isEmpty()) {
      tail.markUnflushed(handle.path(), stamp);
    }
    return found;
  }

  public static Flush parse(String value) {
    int space = value.indexOf(' ');
    return new Flush(Long.parseLong(value, 0, space, 10), value.substring(space + 1));
  }

  public String value() {
    return number + " " + path;
  }
}
