package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types.NestedField;

/** Default values and validation for Iceberg's table properties. */
final class TableSettings {
  static final Map<String, String> DEFAULTS =
      Map.of(
          TableProperties.GC_ENABLED, "false",
          TableProperties.PARQUET_COMPRESSION, "zstd",
          TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "1");

  /** Another engine's clean-up would see one branch, and delete the files of the others. */
  private static final Set<String> CLEAN_UP =
      Set.of(TableProperties.GC_ENABLED, TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED);

  /** Fixed for versioned tables, but an attached catalog or its engines honour them. */
  private static final Set<String> FREE_IF_ATTACHED =
      Set.of(
          TableProperties.GC_ENABLED,
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
          TableProperties.METADATA_COMPRESSION,
          TableProperties.OBJECT_STORE_ENABLED,
          TableProperties.WRITE_AUDIT_PUBLISH_ENABLED,
          TableProperties.MAX_REF_AGE_MS);

  private static final String COLUMN_METRICS = TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX;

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
    checked.keySet().removeAll(FREE_IF_ATTACHED);
    Map<String, String> changed = with(properties, checked);
    changes.keySet().stream()
        .filter(FREE_IF_ATTACHED::contains)
        .forEach(key -> changed.put(key, changes.get(key)));
    return changed;
  }

  /**
   * Checks the properties that another engine has changed, and returns those that override them.
   */
  static Map<String, String> enforcedOn(
      Map<String, String> properties, Map<String, String> before) {
    Map<String, String> enforced = new HashMap<>(Map.of(TableProperties.GC_ENABLED, "false"));
    properties.forEach(
        (key, value) -> {
          if (CLEAN_UP.contains(key)) {
            enforced.put(key, "false");
          } else if (key.equals(TableProperties.PARQUET_COMPRESSION) && value.isEmpty()) {
            // That is how Trino asks for the default.
            enforced.put(key, TableProperties.PARQUET_COMPRESSION_DEFAULT_SINCE_1_4_0);
          } else if (!value.equals(before.get(key))) {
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
    kept.entrySet()
        .removeIf(
            property -> PropertyRules.violation(property.getKey(), property.getValue()) != null);
    DEFAULTS.forEach(kept::putIfAbsent);
    kept.put(TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "1");
    return kept;
  }

  private static void check(String key, String value) {
    AnabranchException violation = PropertyRules.violation(key, value);
    if (violation != null) {
      throw violation;
    }
  }

  /** Refuses a column's metrics if the table lacks that column, as Iceberg's library does. */
  static void checkColumns(Set<String> keys, Schema schema) {
    for (String key : keys) {
      if (key.startsWith(COLUMN_METRICS) && schema.findField(columnOf(key)) == null) {
        throw SqlState.UNKNOWN_COLUMN.error("The table property '%s' names no column.", key);
      }
    }
  }

  /** The properties, with those that name a column following its renaming or its end. */
  static Map<String, String> followingColumns(
      Map<String, String> properties, Schema before, Schema after) {
    Map<String, String> followed = new HashMap<>(properties);
    followed.keySet().removeIf(key -> key.startsWith(COLUMN_METRICS));
    properties.forEach(
        (key, value) -> {
          if (key.startsWith(COLUMN_METRICS)) {
            NestedField field = after.findField(columnOf(key));
            field = field == null ? before.findField(columnOf(key)) : field;
            String name = field == null ? null : after.findColumnName(field.fieldId());
            if (name != null) {
              followed.put(COLUMN_METRICS + name, value);
            }
          }
        });
    return followed;
  }

  private static String columnOf(String key) {
    return key.substring(COLUMN_METRICS.length());
  }
}
