package dev.anabranch.storage.sandbox;

import dev.anabranch.storage.fileio.WarehouseFiles;
import dev.anabranch.storage.log.LogLayout;
import dev.anabranch.storage.log.NumberedLog;
import dev.anabranch.storage.memory.HeapCache;
import dev.anabranch.storage.memory.HeapCache.Weighed;
import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ReadOnlyStore;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A point-in-time view of a warehouse. All files are immutable and reached from the log, so it is
 * enough to hide the log's later records, and every answer can be cached.
 */
final class FrozenStore extends ForwardingStore {
  private static final int DESCRIPTION_BYTES = 256;

  private final Optional<byte[]> hint;
  private final long lastRecord;
  private final HeapCache<String, Optional<byte[]>> contents = new HeapCache<>("sandbox files");
  private final HeapCache<String, Optional<Listed>> descriptions = new HeapCache<>("sandbox files");

  FrozenStore(ObjectStore warehouse) {
    super(new ReadOnlyStore(warehouse));
    // Read first, so that it names no record after the last.
    this.hint = warehouse.find(LogLayout.HINT);
    this.lastRecord =
        NumberedLog.open(new ReadOnlyStore(warehouse), "", "", IoPool.NONE).lastKnown().number();
  }

  long lastRecord() {
    return lastRecord;
  }

  /** Files that show how far the log has come must agree, or records would seem to be lost. */
  private boolean isLater(String key) {
    return key.equals(LogLayout.CLAIM) || LogLayout.numberOf(key).orElse(-1) > lastRecord;
  }

  /** Such a file can still be read, since another warehouse may have numbered it. */
  private boolean seemsLater(String key) {
    return isLater(key)
        || (key.startsWith("tables/") && WarehouseFiles.beganOf(key).orElse(-1) > lastRecord);
  }

  @Override
  public Optional<byte[]> find(String key) {
    if (key.equals(LogLayout.HINT)) {
      return hint.map(byte[]::clone);
    }
    return isLater(key) ? Optional.empty() : contents.get(key, this::load).map(byte[]::clone);
  }

  private Weighed<Optional<byte[]>> load(String key) {
    Optional<byte[]> content = super.find(key);
    return new Weighed<>(content, content.map(bytes -> bytes.length).orElse(0));
  }

  @Override
  public Optional<Listed> describe(String key) {
    return isLater(key)
        ? Optional.empty()
        : descriptions.get(key, absent -> new Weighed<>(super.describe(key), DESCRIPTION_BYTES));
  }

  @Override
  public Stream<Listed> list(String prefix) {
    return super.list(prefix).filter(listed -> !seemsLater(listed.key()));
  }
}
