package dev.anabranch.storage.parquet.write;

import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.iceberg.TableProperties;

/**
 * What manifests tell of a column, as {@code write.metadata.metrics.*} says.
 *
 * @param boundLength the characters or bytes that its bounds keep; 0 for no bounds
 */
record ColumnMetrics(boolean counts, int boundLength) {
  /** Long enough to tell apart keys with a common prefix, such as URLs. */
  static final int USUAL_LENGTH = 64;

  private static final ColumnMetrics USUAL = new ColumnMetrics(true, USUAL_LENGTH);
  private static final ColumnMetrics NONE = new ColumnMetrics(false, 0);

  /** For the column of this name, which has so many primitive fields before it. */
  static ColumnMetrics of(String name, int position, Map<String, String> properties) {
    String mode =
        properties.getOrDefault(
            TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + name,
            properties.get(TableProperties.DEFAULT_WRITE_METRICS_MODE));
    if (mode == null) {
      String most = properties.get(TableProperties.METRICS_MAX_INFERRED_COLUMN_DEFAULTS);
      return position < NumberUtils.toInt(most, Integer.MAX_VALUE) ? USUAL : NONE;
    }
    return switch (mode.toLowerCase(Locale.ROOT)) {
      case "none" -> NONE;
      case "counts" -> new ColumnMetrics(true, 0);
      case "full" -> new ColumnMetrics(true, Integer.MAX_VALUE);
      default ->
          new ColumnMetrics(true, NumberUtils.toInt(mode.replaceAll("[^0-9]", ""), USUAL_LENGTH));
    };
  }
}
