package dev.anabranch.storage.commit;

import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StoreErrors;
import dev.anabranch.storage.object.WriteGroup;
import java.util.List;
import java.util.stream.Stream;

/** A folder of immutable objects, each named by the hash of its content. */
record HashedFolder(ObjectStore store, String name) {
  /** The same folder, for writes that are durable when their group is. */
  HashedFolder in(WriteGroup group) {
    return new HashedFolder(group, name);
  }

  Hash write(byte[] content) {
    Hash hash = Hash.of(content);
    // Replacing equal bytes is harmless, and makes sure that they are durable.
    store.put(keyOf(hash.hex()), content);
    return hash;
  }

  byte[] read(Hash hash) {
    byte[] content = store.read(keyOf(hash.hex()));
    if (!Hash.of(content).equals(hash)) {
      throw StoreErrors.damaged(locationOf(hash), "its content does not match its name");
    }
    return content;
  }

  String locationOf(Hash hash) {
    return store.locationOf(keyOf(hash.hex()));
  }

  /** The hashes that start with these lower-case hex digits. */
  List<Hash> startingWith(String digits) {
    if (Hash.isWhole(digits)) {
      return store.size(keyOf(digits)).isPresent() ? List.of(new Hash(digits)) : List.of();
    }
    try (Stream<ObjectStore.Listed> found = store.list(keyOf(digits))) {
      return found
          .map(listed -> listed.key().substring(name.length()).replace("/", ""))
          .filter(Hash::isWhole)
          .map(Hash::new)
          .toList();
    }
  }

  private String keyOf(String digits) {
    return name + "/" + digits.substring(0, 2) + "/" + digits.substring(2);
  }
}
