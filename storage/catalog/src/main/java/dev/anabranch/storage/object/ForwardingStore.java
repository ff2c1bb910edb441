package dev.anabranch.storage.object;

import dev.anabranch.storage.object.ObjectStore.Listed;
import java.io.OutputStream;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Passes every call to another store, for subclasses that change a few. */
public abstract class ForwardingStore implements ObjectStore {
  private final ObjectStore target;

  protected ForwardingStore(ObjectStore target) {
    this.target = target;
  }

  /** The store that holds this key. */
  protected ObjectStore storeOf(String key) {
    return target;
  }

  @Override
  public String root() {
    return target.root();
  }

  @Override
  public Optional<byte[]> find(String key) {
    return storeOf(key).find(key);
  }

  @Override
  public Optional<Listed> describe(String key) {
    return storeOf(key).describe(key);
  }

  @Override
  public Reader open(Listed version) {
    return storeOf(version.key()).open(version);
  }

  @Override
  public Reader open(String key) {
    return storeOf(key).open(key);
  }

  @Override
  public OutputStream create(String key) {
    return storeOf(key).create(key);
  }

  @Override
  public StagedObject stage(String key) {
    return storeOf(key).stage(key);
  }

  @Override
  public void put(String key, byte[] content) {
    storeOf(key).put(key, content);
  }

  @Override
  public boolean createIfAbsent(String key, byte[] content) {
    return storeOf(key).createIfAbsent(key, content);
  }

  @Override
  public Stream<Listed> list(String prefix) {
    return target.list(prefix);
  }

  @Override
  public FolderListing listFolder(String prefix, Predicate<String> wanted) {
    return target.listFolder(prefix, wanted);
  }

  @Override
  public boolean hasFolders() {
    return target.hasFolders();
  }

  @Override
  public boolean isRemote() {
    return target.isRemote();
  }

  @Override
  public boolean isInMemory() {
    return target.isInMemory();
  }

  @Override
  public boolean hasContentVersions() {
    return target.hasContentVersions();
  }

  @Override
  public void unshare() {
    target.unshare();
  }

  @Override
  public boolean isUnshared() {
    return target.isUnshared();
  }

  @Override
  public void delete(String key) {
    storeOf(key).delete(key);
  }

  @Override
  public void close() {
    target.close();
  }
}
