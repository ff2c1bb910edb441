package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/** Default values and validation for Iceberg's table properties. */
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

  /** Fixed for versioned tables, but free for those of attached catalogs. */
  private static final Set<String> CLEAN_UP =
      Set.of(TableProperties.GC_ENABLED, TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED);

  private static final Set<String> PATHS =
      Set.of(
          TableProperties.WRITE_DATA_LOCATION,
          TableProperties.WRITE_METADATA_LOCATION,
          "write.folder-storage.path",
          "write.object-storage.path",
          TableProperties.WRITE_LOCATION_PROVIDER_IMPL);

  /** Counts and sizes that each write parses: a bad one would leave the table unwritable. */
  private static final Pattern COUNT =
      Pattern.compile(
          "anabranch\\.snapshots-kept|commit\\.retry\\..*|commit\\.manifest\\.min-count-to-merge"
              + "|write\\..*-(max|limit)");

  private static final Pattern SIZE = Pattern.compile("(commit|write)\\..*-bytes");

  private TableSettings() {}

  /** Validates and applies {@code changes}. The format version is not stored as a property. */
  static Map<String, String> with(Map<String, String> properties, Map<String, String> changes) {
    changes.forEach(TableSettings::check);
    Map<String, String> changed = new HashMap<>(properties);
    changed.putAll(changes);
    changed.remove(TableProperties.FORMAT_VERSION);
    return changed;
  }

  /** As {@link #with}, for a table of an attached catalog. */
  static Map<String, String> unversionedWith(
      Map<String, String> properties, Map<String, String> changes) {
    Map<String, String> checked = new HashMap<>(changes);
    checked.keySet().removeAll(CLEAN_UP);
    Map<String, String> changed = with(properties, checked);
    changes.keySet().stream()
        .filter(CLEAN_UP::contains)
        .forEach(key -> changed.put(key, changes.get(key)));
    return changed;
  }

  /** Checks the properties of another engine's commit, and returns those that override them. */
  static Map<String, String> enforcedOn(Map<String, String> properties) {
    Map<String, String> enforced = new HashMap<>(Map.of(TableProperties.GC_ENABLED, "false"));
    properties.forEach(
        (key, value) -> {
          if (CLEAN_UP.contains(key)) {
            enforced.put(key, "false");
          } else {
            check(key, value);
          }
        });
    return enforced;
  }

  /** The properties for a registered table: another engine's, without those that are refused. */
  static Map<String, String> adopting(Map<String, String> foreign) {
    // A bad name mapping is an error. Dropping it would change how the files' columns are read.
    String mapping = foreign.get(TableProperties.DEFAULT_NAME_MAPPING);
    if (mapping != null) {
      check(TableProperties.DEFAULT_NAME_MAPPING, mapping);
    }
    Map<String, String> kept = new HashMap<>(foreign);
    kept.entrySet().removeIf(property -> violation(property.getKey(), property.getValue()) != null);
    kept.putAll(DEFAULTS);
    return kept;
  }

  private static void check(String key, String value) {
    AnabranchException violation = violation(key, value);
    if (violation != null) {
      throw violation;
    }
  }

  private static @Nullable AnabranchException violation(String key, String value) {
    String fixed = FIXED.get(key);
    if (fixed != null && !fixed.equalsIgnoreCase(value)) {
      return SqlState.NOT_SUPPORTED.error(
          "The table property '%s' is always '%s' here.", key, fixed);
    }
    if (fixed == null
        && (PATHS.contains(key) || TableProperties.RESERVED_PROPERTIES.contains(key))) {
      return SqlState.NOT_SUPPORTED.error("The table property '%s' cannot be set.", key);
    }
    if (key.equals(TableProperties.DEFAULT_NAME_MAPPING) && NameMappings.parse(value).isEmpty()) {
      return NameMappings.malformed();
    }
    if ((COUNT.matcher(key).matches() && !value.matches("[1-9][0-9]{0,8}"))
        || (SIZE.matcher(key).matches() && !value.matches("[1-9][0-9]{0,17}"))) {
      return SqlState.INVALID_ARGUMENT.error(
          "The table property '%s' takes a positive whole number, not '%s'.", key, value);
    }
    return null;
  }
}
