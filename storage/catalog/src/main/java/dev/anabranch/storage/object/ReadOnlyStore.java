package dev.anabranch.storage.object;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.io.OutputStream;

/** Refuses every write, whichever layer above asks for it. */
public final class ReadOnlyStore extends ForwardingStore {
  public ReadOnlyStore(ObjectStore target) {
    super(target);
  }

  @Override
  public OutputStream create(String key) {
    throw refusal();
  }

  @Override
  public StagedObject stage(String key) {
    throw refusal();
  }

  @Override
  public void put(String key, byte[] content) {
    throw refusal();
  }

  @Override
  public boolean createIfAbsent(String key, byte[] content) {
    throw refusal();
  }

  @Override
  public void delete(String key) {
    throw refusal();
  }

  private AnabranchException refusal() {
    return SqlState.READ_ONLY.error(
        "The warehouse %s is open with read_only=true. Connect without it to write.", root());
  }
}
