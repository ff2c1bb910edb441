package dev.anabranch.storage.fileio;

import dev.anabranch.storage.object.ObjectStore;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;

/** The files in the warehouse's own table folders, by their keys below its root. */
public final class WarehouseFiles {
  /** The prefix of our file names. Other engines' names start with digits, a UUID or a word. */
  private static final Pattern STAMP = Pattern.compile("w([0-9]{1,18})-.*");

  private final ObjectStore store;
  private final WarehouseIo io;

  public WarehouseFiles(ObjectStore store, WarehouseIo io) {
    this.store = store;
    this.io = io;
  }

  public static String stamp(long began) {
    return "w" + began + "-";
  }

  /** The log number at which the file's writer began; empty for a file of another engine. */
  public static OptionalLong beganOf(String keyOrLocation) {
    Matcher stamp = STAMP.matcher(keyOrLocation.substring(keyOrLocation.lastIndexOf('/') + 1));
    return stamp.matches() ? OptionalLong.of(Long.parseLong(stamp.group(1))) : OptionalLong.empty();
  }

  /** The log number at which the snapshot's writer began; 0 for another engine's snapshot. */
  public static long beganOf(Snapshot snapshot) {
    String list = snapshot.manifestListLocation();
    return list == null ? 0 : beganOf(list).orElse(0);
  }

  /** The file's key below the root; empty if the file is outside the warehouse. */
  public Optional<String> keyOf(String location) {
    return io.owns(location) ? Optional.of(io.keyOf(location)) : Optional.empty();
  }

  /**
   * Whether another warehouse wrote the file, so that the number in its name means nothing here.
   */
  public boolean isReceived(String keyOrLocation) {
    return keyOf(io.locationOf(keyOrLocation))
        .filter(key -> !key.startsWith(io.keyPrefix()))
        .isPresent();
  }

  public boolean isReceived(Snapshot snapshot) {
    return snapshot.manifestListLocation() != null && isReceived(snapshot.manifestListLocation());
  }

  /** Lists all table files. The caller closes the stream. */
  public Stream<ObjectStore.Listed> list() {
    return io.folders().prefixes().flatMap(store::list);
  }

  public void delete(String key) {
    store.delete(key);
  }

  public OptionalLong size(String key) {
    return store.size(key);
  }

  /** See {@link ObjectStore#createIfAbsent}. */
  public boolean createIfAbsent(String key, byte[] content) {
    return store.createIfAbsent(key, content);
  }
}
