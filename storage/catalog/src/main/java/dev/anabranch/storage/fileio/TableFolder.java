package dev.anabranch.storage.fileio;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.TableProperties;

/**
 * Where a table's files go, and what other engines are told about it.
 *
 * <p>An orphan sweep lists a table's Iceberg location, and deletes what one metadata file does not
 * reach, which would be the files of every other branch. So that location is a folder that holds
 * nothing, and Iceberg's write paths lead beside it. They change by the hour, because HDFS limits
 * the names in one folder.
 */
public record TableFolder(String root) {
  private static final String EMPTY = "/empty";
  private static final String ROOT = "/tables/[0-9a-f]{16}-";
  private static final Pattern WRITE = Pattern.compile(ROOT + ".*/(data|metadata)/[0-9]+$");
  private static final Pattern SWEPT = Pattern.compile(ROOT + "[^/]+" + EMPTY + "(/|$)");
  private static final long HOUR_MILLIS = 3_600_000;
  private static final Set<String> WRITE_PATHS =
      Set.of(TableProperties.WRITE_DATA_LOCATION, TableProperties.WRITE_METADATA_LOCATION);

  /** The {@code location} of the table's metadata. */
  public String location() {
    return root + EMPTY;
  }

  public String dataPath() {
    return root + "/data/" + System.currentTimeMillis() / HOUR_MILLIS;
  }

  public String metadataPath() {
    return root + "/metadata/" + System.currentTimeMillis() / HOUR_MILLIS;
  }

  /** The table properties that send an engine's files where ours go. */
  public Map<String, String> writePaths() {
    return Map.of(
        TableProperties.WRITE_DATA_LOCATION, dataPath(),
        TableProperties.WRITE_METADATA_LOCATION, metadataPath());
  }

  /** Puts the location and the write paths into the JSON of a metadata file. */
  public void showIn(ObjectNode metadata) {
    metadata.put("location", location());
    writePaths().forEach(metadata.withObjectProperty("properties")::put);
  }

  /** Whether the property is one of {@link #writePaths}, of any table and hour. */
  public static boolean isWritePath(String key, String value) {
    return WRITE_PATHS.contains(key) && WRITE.matcher(value).find();
  }

  /** Whether this is a table's {@link #location} or lies below it, where a sweep would look. */
  public static boolean isSwept(String location) {
    return SWEPT.matcher(location).find();
  }
}
