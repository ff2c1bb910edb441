package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TailPointer;
import dev.anabranch.storage.version.ErasureLog;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The log's note that a state of a table, which has a tail, is also stored as plain Iceberg. No
 * commit changes: whoever loads the state from then on gets those files in its place. An erasure
 * leaves such a note for a state with no tail too, whose new files lack the erased rows.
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
    if (tail == null) {
      return state
          .values()
          .get(ErasureLog.KEY)
          .flatMap(any -> state.values().get(keyOf(handle)))
          .map(Flush::parse);
    }
    if (tail.isUnflushed(handle.path(), stamp)) {
      return Optional.empty();
    }
    Optional<Flush> found = state.values().get(keyOf(handle)).map(Flush::parse);
    if (found.isEmpty()) {
      tail.markUnflushed(handle.path(), stamp);
    }
    return found;
  }

  /**
   * The keys and values by which the record after {@code state} stores these states anew.
   *
   * <p>The notes count as older than that record, so its horizon leaves no other form of the states
   * readable. A note that is replaced moves to a key that no state has, from where it leads a
   * vacuum to its files.
   */
  public static Map<String, String> replacing(Map<MetadataPointer, String> paths, LogState state) {
    Map<String, String> values = new HashMap<>();
    paths.forEach(
        (handle, path) -> {
          find(state, handle)
              .ifPresent(
                  old ->
                      values.put(
                          keyOf(new MetadataPointer("replaced " + old.path())), old.value()));
          values.put(keyOf(handle), new Flush(state.number(), path).value());
        });
    return values;
  }

  public static Flush parse(String value) {
    int space = value.indexOf(' ');
    return new Flush(Long.parseLong(value, 0, space, 10), value.substring(space + 1));
  }

  public String value() {
    return number + " " + path;
  }
}
