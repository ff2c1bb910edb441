package dev.anabranch.storage.remote;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.HashedObjects.Kind;
import dev.anabranch.storage.commit.ObjectBatch.NewObject;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Files and packed objects to copy, each with the warehouse that has it. */
final class Cargo {
  /** {@code size} is -1 if no manifest gives it. */
  record Stored(Warehouse holder, String key, long size, boolean isParquet) {}

  /** {@code parent} is the node that a tail's node extends. */
  record Packed(Warehouse holder, Kind kind, Hash hash, @Nullable Hash parent) {
    NewObject read() {
      return new NewObject(
          kind, hash, holder.commits().bytesOf(kind, hash), Commit.RECEIVED, parent);
    }
  }

  private final Map<String, Stored> files = new LinkedHashMap<>();
  private final Map<Hash, Packed> objects = new LinkedHashMap<>();

  boolean has(String key) {
    return files.containsKey(key);
  }

  boolean has(Hash hash) {
    return objects.containsKey(hash);
  }

  void add(Stored file) {
    files.putIfAbsent(file.key(), file);
  }

  void add(Packed object) {
    objects.putIfAbsent(object.hash(), object);
  }

  void addAll(Cargo other) {
    other.files().forEach(this::add);
    other.objects().forEach(this::add);
  }

  Collection<Stored> files() {
    return files.values();
  }

  /** Each comes after those that it names. */
  Collection<Packed> objects() {
    return objects.values();
  }
}
