package dev.anabranch.storage.log;

import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.StoreErrors;

/** The version of the warehouse format, which the marker file and every log record carry. */
public final class FormatVersion {
  public static final int VERSION = 1;

  private record Versioned(int format) {}

  private FormatVersion() {}

  /** Parses a file, checking its format version first: a newer format may not parse at all. */
  public static <T> T read(byte[] content, Class<T> type, String location) {
    int version = Json.read(content, Versioned.class, location).format();
    if (version > VERSION) {
      throw SqlState.NOT_SUPPORTED.error(
          "%s is in warehouse format %d, and this driver knows format %d. Use a newer Anabranch.",
          location, version, VERSION);
    }
    if (version < 1) {
      throw StoreErrors.damaged(location, "it names no format");
    }
    return Json.read(content, type, location);
  }
}
