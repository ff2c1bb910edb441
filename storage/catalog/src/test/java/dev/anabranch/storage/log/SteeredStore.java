package dev.anabranch.storage.log;

import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.ObjectStore;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** One process's way to a shared store. A test steps in where that process publishes a record. */
final class SteeredStore extends ForwardingStore {
  private final String root = "steered:" + UUID.randomUUID();
  private final boolean remote;

  /** Is given the write, and returns what the writer is told. */
  volatile Predicate<BooleanSupplier> onPublish = BooleanSupplier::getAsBoolean;

  volatile Consumer<String> onRead = key -> {};

  SteeredStore(ObjectStore target, boolean remote) {
    super(target);
    this.remote = remote;
  }

  @Override
  public String root() {
    return root;
  }

  @Override
  public boolean isInMemory() {
    return false;
  }

  @Override
  public boolean isRemote() {
    return remote;
  }

  @Override
  public Optional<byte[]> find(String key) {
    onRead.accept(key);
    return super.find(key);
  }

  @Override
  public boolean createIfAbsent(String key, byte[] content) {
    BooleanSupplier write = () -> super.createIfAbsent(key, content);
    return LogLayout.numberOf(key).isPresent() ? onPublish.test(write) : write.getAsBoolean();
  }
}
