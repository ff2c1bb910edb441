package dev.anabranch.storage.sandbox;

import dev.anabranch.storage.log.NumberedLog;
import dev.anabranch.storage.memory.HeapCache;
import dev.anabranch.storage.memory.HeapCache.Weighed;
import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ReadOnlyStore;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A point-in-time view of a warehouse. All files are immutable and reached from the log, so it is
 * enough to hide the log's later records, and every answer can be cached.
 */
final class FrozenStore extends ForwardingStore {
  private static final Pattern LOG_RECORD = Pattern.compile("log/\\d+/(\\d{1,18})");
  private static final int DESCRIPTION_BYTES = 256;

  private final long lastRecord;
  private final HeapCache<String, Optional<byte[]>> contents = new HeapCache<>("sandbox files");
  private final HeapCache<String, Optional<Listed>> descriptions = new HeapCache<>("sandbox files");

  FrozenStore(ObjectStore warehouse) {
    super(new ReadOnlyStore(warehouse));
    this.lastRecord = new NumberedLog(new ReadOnlyStore(warehouse), "", "").lastKnown().number();
  }

  long lastRecord() {
    return lastRecord;
  }

  private boolean isLater(String key) {
    Matcher record = LOG_RECORD.matcher(key);
    return record.matches() && Long.parseLong(record.group(1)) > lastRecord;
  }

  @Override
  public Optional<byte[]> find(String key) {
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
    return super.list(prefix).filter(listed -> !isLater(listed.key()));
  }
}
