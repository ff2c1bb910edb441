package dev.anabranch.storage.object;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Bytes under keys, below one root. A key is a relative path with {@code /} between its parts.
 * Every method is thread-safe, and every failure names the object.
 */
public interface ObjectStore extends AutoCloseable {
  /** The absolute location of the root, with no trailing slash. */
  String root();

  default String locationOf(String key) {
    return root() + "/" + key;
  }

  /** The whole object, if there is one. */
  Optional<byte[]> find(String key);

  default byte[] read(String key) {
    return find(key).orElseThrow(() -> StoreErrors.missing(locationOf(key)));
  }

  /** The object's length, time and version, if there is such an object. */
  Optional<Listed> describe(String key);

  /** The object's length, if there is one. */
  default OptionalLong size(String key) {
    return describe(key).stream().mapToLong(Listed::size).findAny();
  }

  /** For objects that never change. A missing one is reported here or by the first read. */
  Reader open(String key);

  /** Reads the version that was listed. Once the key holds another, or none, reads fail. */
  default Reader open(Listed version) {
    return PinnedReader.open(this, version);
  }

  /** Streams a new object. It is whole and durable once {@code close} returns, and not before. */
  OutputStream create(String key);

  /** Streams an object whose key others may be reading, and that must never be seen in part. */
  default StagedObject stage(String key) {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    return new StagedObject() {
      @Override
      public OutputStream content() {
        return content;
      }

      @Override
      public void publish() {
        put(key, content.toByteArray());
      }

      @Override
      public void close() {}
    };
  }

  /** Writes or replaces a small object in one durable step. */
  void put(String key, byte[] content);

  /**
   * Writes an object in one durable step, unless the key is taken. Of many racing callers, one
   * wins. If the write failed but may have landed, or may still land, the error is {@code 40003};
   * any other error means that it did not.
   *
   * @return false if the key was taken, perhaps by an earlier try of this very write
   */
  boolean createIfAbsent(String key, byte[] content);

  /** Objects at any depth whose keys start with {@code prefix}, in no order. Close the stream. */
  Stream<Listed> list(String prefix);

  /**
   * Lists one level of a folder, without descending.
   *
   * @param prefix the folder's key with its slash, and then what each name must start with
   * @param wanted is given the key of each entry, without a final slash. An entry that it rejects
   *     is not examined, and so cannot fail the listing.
   */
  default FolderListing listFolder(String prefix, Predicate<String> wanted) {
    try (Stream<Listed> below = list(prefix)) {
      return FolderListing.firstLevel(prefix, below.toList(), wanted);
    }
  }

  /** If not, as on S3, {@link #list} costs the same however many folders its keys suggest. */
  default boolean hasFolders() {
    return false;
  }

  /** Whether each request waits for a network, so that it pays to make several at once. */
  default boolean isRemote() {
    return false;
  }

  /** Whether the objects are on this JVM's heap, where no other process reaches them. */
  default boolean isInMemory() {
    return false;
  }

  /**
   * Whether {@link Listed#version} follows from the content, as an ETag does, and so survives a
   * copy.
   */
  default boolean hasContentVersions() {
    return false;
  }

  /**
   * Frees the name under which the JVM keeps this store, if it does. Its holders go on using it.
   */
  default void unshare() {}

  /** Whether its name was freed, so that its location no longer leads to it. */
  default boolean isUnshared() {
    return false;
  }

  /** Does nothing if there is no such object. */
  void delete(String key);

  @Override
  default void close() {}

  /**
   * An object that a listing found.
   *
   * @param version differs once the object is rewritten or replaced; on S3 it is the ETag
   */
  record Listed(String key, long size, Instant modified, String version) {}

  /** Reads ranges of one object, for any number of threads at once. */
  interface Reader extends AutoCloseable {
    /** Reads exactly {@code length} bytes; an object that ends sooner is damaged. */
    void readFully(long position, byte[] target, int offset, int length);

    @Override
    default void close() {}
  }
}
