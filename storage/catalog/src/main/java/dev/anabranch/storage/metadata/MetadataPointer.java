package dev.anabranch.storage.metadata;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import org.jspecify.annotations.Nullable;

/**
 * The warehouse's handle of a table, and the only one that a commit stores.
 *
 * @param path of a metadata file: relative to the warehouse's root, or absolute if it is elsewhere
 * @param tail the changes that follow that file's current snapshot, if there are any
 */
public record MetadataPointer(String path, @Nullable TailPointer tail) implements TableHandle {
  private static final String TAIL = ContentsPointer.TAIL;

  public MetadataPointer(String path) {
    this(path, null);
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static MetadataPointer parse(String text) {
    int end = text.startsWith(TAIL) ? text.indexOf(' ', TAIL.length()) : -1;
    return end < 0
        ? new MetadataPointer(text)
        : new MetadataPointer(
            text.substring(end + 1), new TailPointer(text.substring(TAIL.length(), end)));
  }

  /** The entry must be a saved table of the warehouse. */
  public static String pathOf(TableEntry entry) {
    return ((MetadataPointer) entry.handle()).path();
  }

  /** Null for a table with no tail, in whatever catalog. */
  public static @Nullable TailPointer tailOf(TableEntry entry) {
    return entry.handle() instanceof MetadataPointer pointer ? pointer.tail : null;
  }

  @JsonValue
  @Override
  public String toString() {
    return tail == null ? path : TAIL + tail.hash() + " " + path;
  }
}
