package dev.anabranch.storage.sandbox;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.anabranch.storage.log.NumberedLog;
import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ReadOnlyStore;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A warehouse as it is now, for good. All that it holds is reached from the log and is written
 * once, so hiding the log's later records is enough, and any answer may be remembered.
 */
final class FrozenStore extends ForwardingStore {
  private static final Pattern LOG_RECORD = Pattern.compile("log/\\d+/(\\d{1,18})");
  private static final int CACHED_BYTES = 8 << 20;
  private static final int CACHED_DESCRIPTIONS = 4096;
  private static final int ENTRY_BYTES = 256;

  private final long lastRecord;
  private final Cache<String, Optional<byte[]>> contents =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHED_BYTES)
          .<String, Optional<byte[]>>weigher(
              (key, content) -> ENTRY_BYTES + content.map(bytes -> bytes.length).orElse(0))
          .build();
  private final Cache<String, Optional<Listed>> descriptions =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(CACHED_DESCRIPTIONS).build();

  FrozenStore(ObjectStore warehouse) {
    super(new ReadOnlyStore(warehouse));
    this.lastRecord = new NumberedLog(new ReadOnlyStore(warehouse), "", "").lastKnown().number();
  }

  private boolean isLater(String key) {
    Matcher record = LOG_RECORD.matcher(key);
    return record.matches() && Long.parseLong(record.group(1)) > lastRecord;
  }

  @Override
  public Optional<byte[]> find(String key) {
    return isLater(key) ? Optional.empty() : contents.get(key, super::find).map(byte[]::clone);
  }

  @Override
  public Optional<Listed> describe(String key) {
    return isLater(key) ? Optional.empty() : descriptions.get(key, super::describe);
  }

  @Override
  public Stream<Listed> list(String prefix) {
    return super.list(prefix).filter(listed -> !isLater(listed.key()));
  }
}
