package dev.anabranch.storage.object;

import dev.anabranch.storage.object.ObjectStore.Listed;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Objects on the heap. */
public final class MemoryStore implements ObjectStore {
  private static final Map<String, MemoryStore> SHARED = new ConcurrentHashMap<>();
  private static final AtomicLong VERSIONS = new AtomicLong();

  private final String name;
  private final Map<String, Stored> objects = new ConcurrentHashMap<>();

  private record Stored(byte[] content, Instant modified, long version) {
    Stored(byte[] content) {
      this(content, Instant.now(), VERSIONS.incrementAndGet());
    }

    Listed listed(String key) {
      return new Listed(key, content.length, modified, Long.toString(version));
    }
  }

  /** A store that only its holder can reach. */
  public MemoryStore() {
    this("");
  }

  private MemoryStore(String name) {
    this.name = name;
  }

  static MemoryStore shared(String name) {
    return SHARED.computeIfAbsent(name, MemoryStore::new);
  }

  @Override
  public void unshare() {
    SHARED.remove(name, this);
  }

  @Override
  public boolean isUnshared() {
    return !name.isEmpty() && !equals(SHARED.get(name));
  }

  @Override
  public boolean isInMemory() {
    return true;
  }

  @Override
  public String root() {
    return "mem:" + name;
  }

  @Override
  public Optional<byte[]> find(String key) {
    return stored(key).map(byte[]::clone);
  }

  @Override
  public Optional<Listed> describe(String key) {
    return Optional.ofNullable(objects.get(StoreErrors.checkKey(key))).map(own -> own.listed(key));
  }

  private Optional<byte[]> stored(String key) {
    return Optional.ofNullable(objects.get(StoreErrors.checkKey(key))).map(Stored::content);
  }

  @Override
  public Reader open(String key) {
    byte[] content = stored(key).orElseThrow(() -> StoreErrors.missing(locationOf(key)));
    return (position, target, offset, length) -> {
      if (position < 0 || position > content.length - length) {
        throw StoreErrors.tooShort(locationOf(key), position + length);
      }
      System.arraycopy(content, (int) position, target, offset, length);
    };
  }

  @Override
  public OutputStream create(String key) {
    StoreErrors.checkKey(key);
    return new ByteArrayOutputStream() {
      @Override
      public void close() {
        objects.put(key, new Stored(toByteArray()));
      }
    };
  }

  @Override
  public void put(String key, byte[] content) {
    objects.put(StoreErrors.checkKey(key), new Stored(content.clone()));
  }

  @Override
  public boolean createIfAbsent(String key, byte[] content) {
    return objects.putIfAbsent(StoreErrors.checkKey(key), new Stored(content.clone())) == null;
  }

  @Override
  public Stream<Listed> list(String prefix) {
    return objects.entrySet().stream()
        .filter(entry -> entry.getKey().startsWith(prefix))
        .sorted(Map.Entry.comparingByKey())
        .map(entry -> entry.getValue().listed(entry.getKey()));
  }

  @Override
  public void delete(String key) {
    objects.remove(StoreErrors.checkKey(key));
  }
}
