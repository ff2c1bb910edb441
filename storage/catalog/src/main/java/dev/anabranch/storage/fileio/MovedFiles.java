package dev.anabranch.storage.fileio;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.commit.Hash;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells which of the warehouse's files were first written below another root, and names the files
 * that lead other engines to them. Each such name holds that of the file which it belongs to, so a
 * vacuum needs no record of them.
 *
 * <pre>
 * w7-m-….avro                  a manifest that a commit names
 * w7-m-….avro.at-5f0c….avro    its local copy, with the paths of the root whose hash is 5f0c…
 * 81ab-m0.avro                 an engine's manifest, with local paths
 * w9-…-restored-81ab-m0.avro   the same with the first paths, which its commit names instead
 * </pre>
 */
public record MovedFiles(WarehouseIo io) {
  /** In the name of a manifest or a list that names no file at another root than its own. */
  public static final String ONE_ROOT = "local-";

  private static final int DIGITS = 16;
  private static final String AT = ".at-";
  private static final String RESTORED = "-restored-";
  private static final String METADATA = ".metadata.json";
  private static final Pattern COPY = Pattern.compile("\\.at-[0-9a-f]{16}\\.[a-z.]+$");
  private static final Pattern RESTORED_PREFIX =
      Pattern.compile("(?<=/)w[0-9]+-[0-9a-f]{16}-restored-(?=[^/]+$)");
  private static final Pattern MARKED = Pattern.compile("/w[0-9]+-(m|snap)-local-[^/]+$");
  private static final Pattern FILE_SCHEME = Pattern.compile("^(file:)?/+");

  /** False for a file outside the warehouse. */
  public boolean isMoved(String location) {
    if (!io.owns(location)) {
      return false;
    }
    String here = io.locationOf(io.keyOf(location));
    return !here.equals(location) && !withoutFileScheme(here).equals(withoutFileScheme(location));
  }

  private static String withoutFileScheme(String location) {
    return FILE_SCHEME.matcher(location).replaceFirst("/");
  }

  /** Where the file is now. */
  public String local(String location) {
    return isMoved(location) ? io.locationOf(io.keyOf(location)) : location;
  }

  /** Whether the names alone show that this manifest or list leads to no moved file. */
  public boolean isKnownLocal(String location) {
    return !io.owns(location) || (!isMoved(location) && MARKED.matcher(location).find());
  }

  /** The location of the file's local copy, which may not exist. */
  public String copyOf(String location) {
    String key = io.keyOf(location);
    String root = Hash.of(io.root().getBytes(UTF_8)).hex().substring(0, DIGITS);
    String extension =
        Stream.of(METADATA, ".avro", ".parquet", ".puffin")
            .filter(key::endsWith)
            .findFirst()
            .orElse(".bin");
    return io.locationOf(key + AT + root + extension);
  }

  public static boolean isCopy(String keyOrLocation) {
    return !sourceOf(keyOrLocation).equals(keyOrLocation);
  }

  /** The file that this one is a local copy of, at any root; else this one. */
  public static String sourceOf(String keyOrLocation) {
    return keyOrLocation.contains(AT)
        ? COPY.matcher(keyOrLocation).replaceFirst("")
        : keyOrLocation;
  }

  /** A new location for what an engine's file holds, with the first paths. */
  public static String newRestored(String location, long began) {
    int name = location.lastIndexOf('/') + 1;
    return location.substring(0, name)
        + WarehouseFiles.stamp(began)
        + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong())
        + RESTORED
        + location.substring(name);
  }

  /** The engine's file that this one was restored from; else this one. */
  public static String engineFileOf(String keyOrLocation) {
    return keyOrLocation.contains(RESTORED)
        ? RESTORED_PREFIX.matcher(keyOrLocation).replaceFirst("")
        : keyOrLocation;
  }
}
