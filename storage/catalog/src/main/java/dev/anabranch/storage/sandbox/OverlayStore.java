package dev.anabranch.storage.sandbox;

import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStore.Listed;
import dev.anabranch.storage.object.StoreErrors;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A copy-on-write overlay: reads through to a store, and keeps all writes and deletions to itself.
 */
final class OverlayStore implements ObjectStore {
  private static final int CHUNK_BYTES = 256 * 1024;

  private final ObjectStore base;
  private final Chunks chunks;
  private final String root;

  /** An empty value is a deletion. */
  private final Map<String, Optional<Written>> changes = new ConcurrentHashMap<>();

  /** Owns both. */
  OverlayStore(ObjectStore base, Chunks chunks) {
    this.base = base;
    this.chunks = chunks;
    // A root of its own, so that what the JVM shares by location, such as locks, stays separate.
    this.root = base.locationOf(".sandbox-" + UUID.randomUUID());
  }

  @Override
  public boolean isRemote() {
    return base.isRemote();
  }

  @Override
  public boolean isInMemory() {
    return base.isInMemory();
  }

  @Override
  public String root() {
    return root;
  }

  @Override
  public Optional<byte[]> find(String key) {
    Optional<Written> change = changes.get(key);
    return change == null ? base.find(key) : change.map(Written::content);
  }

  @Override
  public Optional<Listed> describe(String key) {
    Optional<Written> change = changes.get(key);
    return change == null ? base.describe(key) : change.map(own -> own.listed(key));
  }

  @Override
  public Reader open(String key) {
    Optional<Written> change = changes.get(key);
    return change == null
        ? base.open(key)
        : change.orElseThrow(() -> StoreErrors.missing(locationOf(key)));
  }

  @Override
  public OutputStream create(String key) {
    return new Writer(key);
  }

  @Override
  public void put(String key, byte[] content) {
    Writer writer = new Writer(key);
    writer.write(content, 0, content.length);
    writer.close();
  }

  @Override
  public synchronized boolean createIfAbsent(String key, byte[] content) {
    boolean free = size(key).isEmpty();
    if (free) {
      put(key, content);
    }
    return free;
  }

  @Override
  public Stream<Listed> list(String prefix) {
    Map<String, Optional<Written>> now = Map.copyOf(changes);
    return Stream.concat(
        now.entrySet().stream()
            .filter(change -> change.getKey().startsWith(prefix))
            .flatMap(change -> change.getValue().map(own -> own.listed(change.getKey())).stream()),
        base.list(prefix).filter(listed -> !now.containsKey(listed.key())));
  }

  @Override
  public void delete(String key) {
    changes.put(StoreErrors.checkKey(key), Optional.empty());
  }

  @Override
  public void close() {
    changes.clear();
    try (base) {
      chunks.close();
    }
  }

  /** All chunks but the last are full. */
  private record Written(
      String location, List<Chunks.Chunk> parts, long size, Instant modified, String version)
      implements Reader {
    @Override
    public void readFully(long position, byte[] target, int offset, int length) {
      if (position < 0 || position > size - length) {
        throw StoreErrors.tooShort(location, position + length);
      }
      for (int done = 0; done < length; ) {
        long at = position + done;
        int from = (int) (at % CHUNK_BYTES);
        int count = Math.min(length - done, CHUNK_BYTES - from);
        parts.get((int) (at / CHUNK_BYTES)).read(from, target, offset + done, count);
        done += count;
      }
    }

    byte[] content() {
      byte[] content = new byte[Math.toIntExact(size)];
      readFully(0, content, 0, content.length);
      return content;
    }

    Listed listed(String key) {
      return new Listed(key, size, modified, version);
    }
  }

  private final class Writer extends OutputStream {
    private final String key;
    private final List<Chunks.Chunk> parts = new ArrayList<>();
    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
    private long size;
    private boolean closed;

    Writer(String key) {
      this.key = StoreErrors.checkKey(key);
    }

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      for (int done = 0; done < length; ) {
        int count = Math.min(length - done, CHUNK_BYTES - pending.size());
        pending.write(bytes, offset + done, count);
        done += count;
        if (pending.size() == CHUNK_BYTES) {
          keepPending();
        }
      }
    }

    private void keepPending() {
      parts.add(chunks.keep(pending.toByteArray()));
      size += pending.size();
      pending.reset();
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        keepPending();
        String version = UUID.randomUUID().toString();
        changes.put(
            key, Optional.of(new Written(locationOf(key), parts, size, Instant.now(), version)));
      }
    }
  }
}
