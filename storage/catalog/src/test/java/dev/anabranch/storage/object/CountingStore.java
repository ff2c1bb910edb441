package dev.anabranch.storage.object;

import java.util.Optional;
import java.util.stream.Stream;

/** Counts the requests and bytes that pass through it. */
public final class CountingStore extends ForwardingStore {
  /** What some work cost. */
  public record Cost(int reads, int writes, long bytesWritten, int listings) {}

  private int reads;
  private int writes;
  private long bytesWritten;
  private int listings;

  public CountingStore(ObjectStore target) {
    super(target);
  }

  public Cost costOf(Runnable work) {
    reads = 0;
    writes = 0;
    bytesWritten = 0;
    listings = 0;
    work.run();
    return new Cost(reads, writes, bytesWritten, listings);
  }

  @Override
  public Optional<byte[]> find(String key) {
    reads++;
    return super.find(key);
  }

  @Override
  public Optional<Listed> describe(String key) {
    reads++;
    return super.describe(key);
  }

  @Override
  public void put(String key, byte[] content) {
    writes++;
    bytesWritten += content.length;
    super.put(key, content);
  }

  @Override
  public boolean createIfAbsent(String key, byte[] content) {
    writes++;
    bytesWritten += content.length;
    return super.createIfAbsent(key, content);
  }

  @Override
  public Stream<Listed> list(String prefix) {
    listings++;
    return super.list(prefix);
  }
}
