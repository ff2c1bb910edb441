package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.error.SqlState;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.TableProperties;

/** The Iceberg properties that every table starts with, and those that may not change. */
final class TableSettings {
  static final Map<String, String> DEFAULTS =
      Map.of(
          TableProperties.GC_ENABLED, "false",
          TableProperties.PARQUET_COMPRESSION, "zstd",
          TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "1");

  /** Another engine's clean-up would see one branch, and delete the files of the others. */
  private static final Map<String, String> FIXED =
      Map.of(
          TableProperties.GC_ENABLED, "false",
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "false",
          TableProperties.DEFAULT_FILE_FORMAT, "parquet",
          TableProperties.DELETE_DEFAULT_FILE_FORMAT, "parquet",
          TableProperties.FORMAT_VERSION, "2");

  private static final Set<String> PATHS =
      Set.of(TableProperties.WRITE_DATA_LOCATION, TableProperties.WRITE_METADATA_LOCATION);

  /** Counts and sizes that each write parses: a bad one would leave the table unwritable. */
  private static final Pattern COUNT =
      Pattern.compile(
          "anabranch\\.snapshots-kept|commit\\.retry\\..*|commit\\.manifest\\.min-count-to-merge"
              + "|write\\..*-(max|limit)");

  private static final Pattern SIZE = Pattern.compile("(commit|write)\\..*-bytes");

  private TableSettings() {}

  /** The properties with {@code changes} set, less those that Iceberg keeps elsewhere. */
  static Map<String, String> with(Map<String, String> properties, Map<String, String> changes) {
    changes.forEach(TableSettings::check);
    Map<String, String> changed = new HashMap<>(properties);
    changed.putAll(changes);
    changed.remove(TableProperties.FORMAT_VERSION);
    return changed;
  }

  static Map<String, String> without(Map<String, String> properties, Set<String> keys) {
    Map<String, String> changed = new HashMap<>(properties);
    changed.keySet().removeAll(keys);
    DEFAULTS.forEach(changed::putIfAbsent);
    return changed;
  }

  private static void check(String key, String value) {
    String fixed = FIXED.get(key);
    if (fixed != null && !fixed.equalsIgnoreCase(value)) {
      throw SqlState.NOT_SUPPORTED.error(
          "The table property '%s' is always '%s' in a versioned table.", key, fixed);
    }
    if (fixed == null
        && (PATHS.contains(key) || TableProperties.RESERVED_PROPERTIES.contains(key))) {
      throw SqlState.NOT_SUPPORTED.error("The table property '%s' cannot be set.", key);
    }
    if ((COUNT.matcher(key).matches() && !value.matches("[1-9][0-9]{0,8}"))
        || (SIZE.matcher(key).matches() && !value.matches("[1-9][0-9]{0,17}"))) {
      throw SqlState.INVALID_ARGUMENT.error(
          "The table property '%s' takes a positive whole number, not '%s'.", key, value);
    }
  }
}
