package dev.anabranch.storage.commit;

import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StoreErrors;
import dev.anabranch.storage.object.WriteGroup;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A content-addressed folder: each object is immutable and named by its hash. */
public record HashedFolder(ObjectStore store, String name) {
  /** The same folder, with writes that are durable only once the group has been awaited. */
  public HashedFolder in(WriteGroup group) {
    return new HashedFolder(group, name);
  }

  public Hash write(byte[] content) {
    Hash hash = Hash.of(content);
    // The object may exist already. Writing the same bytes again is harmless, and ensures that they
    // are durable even if their first writer crashed.
    store.put(keyOf(hash.hex()), content);
    return hash;
  }

  byte[] read(Hash hash) {
    return find(hash).orElseThrow(() -> StoreErrors.missing(locationOf(hash)));
  }

  public Optional<byte[]> find(Hash hash) {
    Optional<byte[]> content = store.find(keyOf(hash.hex()));
    if (content.isPresent() && !Hash.of(content.get()).equals(hash)) {
      throw StoreErrors.damaged(locationOf(hash), "its content does not match its name");
    }
    return content;
  }

  public String locationOf(Hash hash) {
    return store.locationOf(keyOf(hash.hex()));
  }

  /** The hashes that start with these lower-case hex digits. */
  public List<Hash> startingWith(String digits) {
    if (Hash.isFullHash(digits)) {
      return store.size(keyOf(digits)).isPresent() ? List.of(new Hash(digits)) : List.of();
    }
    try (Stream<ObjectStore.Listed> found = store.list(keyOf(digits))) {
      return found
          .map(listed -> listed.key().substring(name.length()).replace("/", ""))
          .filter(Hash::isFullHash)
          .map(Hash::new)
          .toList();
    }
  }

  private String keyOf(String digits) {
    return name + "/" + digits.substring(0, 2) + "/" + digits.substring(2);
  }
}
