package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StoreErrors;
import java.util.regex.Pattern;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A metadata file, manifest list or manifest whose name ends with the hash of its content. Neither
 * JSON nor Avro has a checksum of its own, and one wrong bit in them can lose rows.
 */
public final class HashedFile implements InputFile {
  private static final Pattern KEY = Pattern.compile(".*/metadata/.*-[0-9a-f]{40}\\.[a-z.]+");

  private final ObjectStore store;
  private final String key;
  private final String location;
  private @Nullable InputFile verified;

  HashedFile(ObjectStore store, String key, String location) {
    this.store = store;
    this.key = key;
    this.location = location;
  }

  /** How the name of a file with this content must end. */
  public static String name(byte[] content, String extension) {
    return Hash.of(content) + extension;
  }

  static boolean isHashed(String key) {
    return KEY.matcher(key).matches();
  }

  static byte[] read(ObjectStore store, String key) {
    byte[] content = store.read(key);
    if (!key.contains(name(content, "."))) {
      throw StoreErrors.damaged(store.locationOf(key), "its content does not match its name");
    }
    return content;
  }

  private InputFile verified() {
    if (verified == null) {
      verified = new InMemoryInputFile(location, read(store, key));
    }
    return verified;
  }

  @Override
  public long getLength() {
    return verified().getLength();
  }

  @Override
  public SeekableInputStream newStream() {
    return verified().newStream();
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public boolean exists() {
    return store.size(key).isPresent();
  }
}
