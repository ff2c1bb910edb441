package dev.anabranch.storage.fileio;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StoreErrors;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A metadata file, manifest list or manifest whose name ends with the hash of its content. Neither
 * JSON nor Avro has a checksum of its own, and one wrong bit in them can lose rows.
 */
public final class HashedFile implements InputFile {
  private static final int HASH_DIGITS = 40;
  private static final String CHECKSUM = ",\"anabranch-checksum\":\"";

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

  /** Every statement asks this, so it is no regular expression. */
  public static boolean isHashed(String key) {
    int start = key.lastIndexOf('-') + 1;
    int end = start + HASH_DIGITS;
    if (start == 0 || end >= key.length() - 1 || key.charAt(end) != '.') {
      return false;
    }
    for (int at = start; at < key.length(); at++) {
      char c = key.charAt(at);
      boolean fits =
          at < end
              ? (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f')
              : c == '.' || (c >= 'a' && c <= 'z');
      if (!fits) {
        return false;
      }
    }
    return key.lastIndexOf("/metadata/", start) >= 0;
  }

  public static byte[] read(ObjectStore store, String key) {
    byte[] content = store.read(key);
    if (!key.contains(name(content, ".")) && !isAmended(key, content)) {
      throw StoreErrors.damaged(store.locationOf(key), "its content does not match its name");
    }
    return content;
  }

  /**
   * The bytes that may take the place of a JSON file under its old name. They end in a field of
   * their own, with a hash of that name and of all before the field.
   */
  public static byte[] amended(String key, byte[] json) {
    String body = new String(json, 0, json.length - 1, UTF_8);
    return (body + checksumField(key, body)).getBytes(UTF_8);
  }

  private static boolean isAmended(String key, byte[] content) {
    String text = new String(content, UTF_8);
    int end = text.lastIndexOf(CHECKSUM);
    return end >= 0 && text.substring(end).equals(checksumField(key, text.substring(0, end)));
  }

  private static String checksumField(String key, String body) {
    return CHECKSUM + Hash.of((key + body).getBytes(UTF_8)) + "\"}";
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
