package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.stream.SinkMarkers;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/**
 * The values that each of Iceberg's table properties may have. One that says how a table's files
 * are written is honoured, or refused here. Others tune only another engine's own work, and are
 * checked where a bad value would stop it. Any other key is just text.
 */
final class PropertyRules {
  private static final String COUNT = "0|[1-9][0-9]{0,8}";
  private static final String POSITIVE = "[1-9][0-9]{0,8}";
  private static final String LONG = "[1-9][0-9]{0,17}";
  private static final String PARQUET = "write(.delete)?.parquet.";
  private static final String WHOLE = "a whole number";
  private static final String ABOVE_ZERO = "a positive whole number";

  /** In {@code keys} a dot stands for itself, and {@code *} for any text. */
  private record Rule(Pattern keys, Pattern values, SqlState state, String advice) {
    Rule(String keys, String values, SqlState state, String advice) {
      this(
          Pattern.compile(keys.replace(".", "\\.").replace("*", ".*"), Pattern.DOTALL),
          Pattern.compile(values, Pattern.CASE_INSENSITIVE),
          state,
          advice);
    }
  }

  /** The first whose keys match decides. */
  private static final List<Rule> RULES =
      List.of(
          always("gc.enabled|write.metadata.delete-after-commit.enabled", "false"),
          always("write.object-storage.enabled|write.wap.enabled", "false"),
          always("write(.delete)?.format.default", "parquet"),
          always("format-version", "2"),
          always("write.metadata.compression-codec", "none"),
          always("write.manifest.compression-codec", "gzip"),
          always("write.delete.granularity", "file"),
          always(PARQUET + "page-version", "v1"),
          always("write.parquet.bloom-filter-enabled.column.*", "false"),
          always("write.parquet.(stats|dict-encoding)-enabled.column.*", "true"),
          never("write.(data|metadata|folder-storage|object-storage).path"),
          never("write.(py-)?location-provider.impl|encryption.*|history.expire.max-ref-age-ms"),
          never("write.manifest.compression-level|commit.manifest.target-size-bytes"),
          never("write.delete.(target-file|parquet.row-group)-size-bytes"),
          never(String.join("|", TableProperties.RESERVED_PROPERTIES)),
          never(SinkMarkers.PROPERTY),
          new Rule(
              PARQUET + "compression-codec",
              "zstd|snappy|gzip|lz4_raw|uncompressed",
              SqlState.NOT_SUPPORTED,
              "takes zstd, snappy, gzip, lz4_raw or uncompressed"),
          takes(PARQUET + "compression-level", "1?[0-9]|2[0-2]", "a number from 0 to 22"),
          oneOf("write.(delete|update|merge).mode", "merge-on-read", "copy-on-write"),
          oneOf("write.(delete|update|merge).isolation-level", "serializable", "snapshot"),
          oneOf("write.((delete|update|merge).)?distribution-mode", "none", "hash", "range"),
          oneOf("commit.manifest-merge.enabled|anabranch.fold-tiny-files", "true", "false"),
          takes(
              "write.metadata.metrics.(default|column.*)",
              "none|counts|full|truncate\\(" + POSITIVE + "\\)",
              "none, counts, truncate(n) or full"),
          takes("commit.(retry|status-check).*|commit.manifest.min-count-to-merge", COUNT, WHOLE),
          takes("write.summary.partition-limit|write.metadata.previous-versions-max", COUNT, WHOLE),
          takes("write.metadata.metrics.max-inferred-column-defaults", COUNT, WHOLE),
          takes("history.expire.max-snapshot-age-ms", "0|" + LONG, WHOLE),
          takes(
              "history.expire.min-snapshots-to-keep|anabranch.snapshots-kept",
              POSITIVE,
              ABOVE_ZERO),
          takes("write.*-(max|limit)|" + PARQUET + "(page|dict)-size-bytes", POSITIVE, ABOVE_ZERO),
          takes("write.*-bytes", LONG, ABOVE_ZERO));

  private PropertyRules() {}

  private static Rule always(String keys, String value) {
    return new Rule(keys, value, SqlState.NOT_SUPPORTED, "is always '" + value + "' here");
  }

  private static Rule never(String keys) {
    return new Rule(keys, "(?!)", SqlState.NOT_SUPPORTED, "cannot be set");
  }

  private static Rule oneOf(String keys, String... values) {
    return takes(keys, String.join("|", values), String.join(" or ", values));
  }

  private static Rule takes(String keys, String values, String described) {
    return new Rule(keys, values, SqlState.INVALID_ARGUMENT, "takes " + described);
  }

  /** Null if the property may have this value. */
  static @Nullable AnabranchException violation(String key, String value) {
    if (key.equals(TableProperties.DEFAULT_NAME_MAPPING)) {
      return NameMappings.parse(value).isEmpty() ? NameMappings.malformed() : null;
    }
    Rule rule =
        RULES.stream().filter(one -> one.keys().matcher(key).matches()).findFirst().orElse(null);
    if (rule == null || rule.values().matcher(value).matches()) {
      return null;
    }
    String given = rule.advice().startsWith("takes") ? ", not '" + value + "'" : "";
    return rule.state().error("The table property '%s' %s%s.", key, rule.advice(), given);
  }
}
