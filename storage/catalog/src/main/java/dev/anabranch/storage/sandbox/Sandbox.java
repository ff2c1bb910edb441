package dev.anabranch.storage.sandbox;

import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.ids.CounterBlocks;
import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.object.StoreIdentity;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One holder's handle on a named overlay. The overlay lasts until its name is freed and all its
 * holders have closed.
 */
public final class Sandbox extends ForwardingStore {
  private static final long HEAP_BYTES = Math.min(64L << 20, Runtime.getRuntime().maxMemory() / 32);

  /** Also the lock of each overlay's count of holders. */
  private static final Map<Name, Shared> NAMED = new HashMap<>();

  /** An overlay reads through its first holder's client, so other credentials get another. */
  private record Name(StoreIdentity store, String sandbox) {
    static Name of(String location, Settings settings) {
      return new Name(ObjectStores.identify(location, settings), settings.text(Property.SANDBOX));
    }
  }

  private static final class Shared {
    final Name name;
    final OverlayStore overlay;
    final CounterBlocks identities;

    /** The name's registration counts as one holder. */
    int holders = 1;

    boolean joined;

    Shared(Name name, OverlayStore overlay, CounterBlocks identities) {
      this.name = name;
      this.overlay = overlay;
      this.identities = identities;
    }
  }

  private final Shared shared;
  private final boolean began;
  private final AtomicBoolean closed = new AtomicBoolean();

  private Sandbox(Shared shared) {
    super(shared.overlay);
    this.shared = shared;
    synchronized (NAMED) {
      this.began = !shared.joined;
      shared.joined = true;
      shared.holders++;
    }
  }

  /** Joins the sandbox that the settings name, or begins it at the warehouse's present state. */
  public static Sandbox open(Settings settings) {
    return join(Name.of(settings.location(), settings))
        .orElseGet(
            () -> {
              ObjectStore base = ObjectStores.open(settings.location(), settings);
              return begin(Name.of(base.root(), settings), base, settings);
            });
  }

  /**
   * Begins the sandbox that the settings name at this one's present state. It copies nothing, and
   * asks the warehouse nothing that this one has asked.
   */
  public Sandbox copy(Settings settings) {
    return begin(Name.of(settings.location(), settings), new Sandbox(shared), settings);
  }

  private static Optional<Sandbox> join(Name name) {
    synchronized (NAMED) {
      return Optional.ofNullable(NAMED.get(name)).map(Sandbox::new);
    }
  }

  /** Owns the base, which it reads outside the lock: one slow store must not hold up others. */
  private static Sandbox begin(Name name, ObjectStore base, Settings settings) {
    Shared fresh;
    try {
      FrozenStore frozen = new FrozenStore(base);
      Chunks chunks = new Chunks(Path.of(settings.text(Property.TEMP_DIRECTORY)), HEAP_BYTES);
      OverlayStore overlay = new OverlayStore(frozen, chunks);
      fresh =
          new Shared(
              name,
              overlay,
              CounterBlocks.forCopy(overlay.root(), base.root(), frozen.lastRecord()));
    } catch (RuntimeException e) {
      base.close();
      throw e;
    }
    Sandbox joined;
    synchronized (NAMED) {
      joined = new Sandbox(NAMED.computeIfAbsent(name, free -> fresh));
    }
    if (joined.shared != fresh) {
      fresh.overlay.close();
    }
    return joined;
  }

  /** Identity values go on from where the original had got to, for all of its holders. */
  public CounterBlocks identities() {
    return shared.identities;
  }

  /** After a failed open: frees the name, if this holder began the sandbox and none has joined. */
  public void abandon() {
    synchronized (NAMED) {
      if (began && shared.holders == 2 && NAMED.remove(shared.name, shared)) {
        shared.holders--;
      }
    }
  }

  @Override
  public boolean isUnshared() {
    synchronized (NAMED) {
      return !shared.equals(NAMED.get(shared.name));
    }
  }

  @Override
  public void unshare() {
    boolean named;
    synchronized (NAMED) {
      named = NAMED.remove(shared.name, shared);
    }
    if (named) {
      release();
    }
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      release();
    }
  }

  private void release() {
    boolean last;
    synchronized (NAMED) {
      last = --shared.holders == 0;
    }
    if (last) {
      shared.overlay.close();
    }
  }
}
