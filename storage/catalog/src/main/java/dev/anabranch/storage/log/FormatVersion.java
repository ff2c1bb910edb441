package dev.anabranch.storage.log;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.StoreErrors;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The version of the warehouse format and its feature flags, which the marker file and every log
 * record carry. This driver knows no feature: the flags let a newer one shut it out of reading, or
 * only of writing, without a new format.
 */
public final class FormatVersion {
  public static final int VERSION = 2;

  /** Without the annotation, Jackson would buffer all other fields until it has both of these. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  private record Versioned(int format, @Nullable List<String> readerFeatures) {}

  private FormatVersion() {}

  /** Parses a file, checking its format version first: a newer format may not parse at all. */
  public static <T> T read(byte[] content, Class<T> type, String location) {
    int unused = requireReadable(content, location);
    return Json.read(content, type, location);
  }

  /** Returns the file's format. */
  static int requireReadable(byte[] content, String location) {
    Versioned file = Json.read(content, Versioned.class, location);
    if (file.format() > VERSION) {
      throw SqlState.NOT_SUPPORTED.error(
          "%s is in warehouse format %d, and this driver knows format %d. Use a newer Anabranch.",
          location, file.format(), VERSION);
    }
    if (file.format() < 1) {
      throw StoreErrors.damaged(location, "it names no format");
    }
    requireFeatures(file.readerFeatures(), "Reading", location);
    return file.format();
  }

  static void requireFeatures(@Nullable List<String> needed, String activity, String location) {
    if (needed != null && !needed.isEmpty()) {
      throw SqlState.NOT_SUPPORTED.error(
          "%s %s needs the features %s, which this driver does not have. Use a newer Anabranch.",
          activity, location, needed);
    }
  }
}
