package dev.anabranch.storage.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.commit.HashedObjects.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * New objects that are to be stored together, usually in the log record being made. One thread adds
 * to a batch. If the batch is never stored, nothing has happened.
 */
public final class ObjectBatch {
  /**
   * An object to store.
   *
   * @param began for a commit, the log number at which its writer began
   * @param parent for a tail, the one that it extends
   */
  public record NewObject(
      Kind kind, Hash hash, byte[] content, long began, @Nullable Hash parent) {}

  /** Outlives the batch in caches, and so must not keep the batch alive. */
  private static final class LaterHints implements Runnable {
    volatile Runnable keep = () -> {};

    @Override
    public void run() {
      keep.run();
    }
  }

  private final Map<Hash, NewObject> objects = new LinkedHashMap<>();
  private final List<Hash> references = new ArrayList<>();
  private final List<Runnable> listeners = new ArrayList<>();
  private final LaterHints hints = new LaterHints();
  private long bytes;

  Hash add(Kind kind, byte[] content, long began) {
    Hash hash = Hash.of(content);
    add(new NewObject(kind, hash, content, began, null));
    return hash;
  }

  /**
   * Adds a tail. Add its parent first, or {@link #refer} to it if it is stored already.
   *
   * @param hash that of the content
   * @param onStored runs once the tail is durable and can be read by its hash. It must not fail.
   */
  public void addTail(Hash hash, byte[] content, @Nullable Hash parent, Runnable onStored) {
    add(new NewObject(Kind.TAIL, hash, content, 0, parent));
    listeners.add(onStored);
  }

  /** Adds an object of another warehouse, and refers to all that it may name. */
  public void addCopy(NewObject object) {
    add(object);
    if (object.parent() != null) {
      refer(object.parent());
    } else if (!object.kind().isRemovable()) {
      for (String word : new String(object.content(), UTF_8).split("[\" #]", -1)) {
        if (Hash.isFullHash(word)) {
          refer(new Hash(word));
        }
      }
    }
  }

  private synchronized void add(NewObject object) {
    if (objects.putIfAbsent(object.hash(), object) == null) {
      bytes += object.content().length;
    }
  }

  /** Notes that something in the batch names this object, so that readers are told where it is. */
  public void refer(Hash hash) {
    references.add(hash);
  }

  /** The same, for each word of the text that is a hash. */
  public void referToWords(String text) {
    for (String word : text.split(" ", -1)) {
      if (Hash.isFullHash(word)) {
        refer(new Hash(word));
      }
    }
  }

  /** Any thread may ask. */
  public synchronized @Nullable NewObject find(Hash hash) {
    return objects.get(hash);
  }

  /** In the order in which they were added. */
  public List<NewObject> objects() {
    return List.copyOf(objects.values());
  }

  public List<Hash> references() {
    return references;
  }

  public long bytes() {
    return bytes;
  }

  /** The {@link HashedObjects.Found#keepHints} of its objects. */
  public Runnable keepHints() {
    return hints;
  }

  /** Called by whoever stored the batch. */
  public void stored(Runnable keepHints) {
    hints.keep = keepHints;
    listeners.forEach(Runnable::run);
  }
}
