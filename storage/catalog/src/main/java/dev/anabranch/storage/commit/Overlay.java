package dev.anabranch.storage.commit;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TableHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The few tables that differ from a catalog's tree in nothing but their handles. A commit holds
 * them itself, so that a change of rows rewrites no node of the tree. Immutable.
 */
final class Overlay {
  static final Overlay EMPTY = new Overlay(List.of());

  /** As many as leave a small commit's record within one block of 4 KB. */
  static final int MOST_TABLES = 10;

  /** One table. A slot that was read from a commit takes the rest from the tree at first use. */
  static final class Slot {
    final String key;
    final TableHandle handle;
    private volatile @Nullable TableEntry entry;

    private Slot(String key, TableHandle handle, @Nullable TableEntry entry) {
      this.key = key;
      this.handle = handle;
      this.entry = entry;
    }

    TableEntry entry(Function<String, TableEntry> tree) {
      TableEntry known = entry;
      if (known == null) {
        TableEntry base = tree.apply(key);
        known = base.stored(handle, base.loads());
        entry = known;
      }
      return known;
    }
  }

  private final List<Slot> slots;

  private Overlay(List<Slot> slots) {
    this.slots = slots;
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Overlay of(Map<String, TableHandle> handles) {
    List<Slot> slots = new ArrayList<>();
    handles.forEach((key, handle) -> slots.add(new Slot(key, handle, null)));
    return new Overlay(slots);
  }

  @JsonValue
  Map<String, TableHandle> handles() {
    Map<String, TableHandle> handles = new TreeMap<>();
    slots.forEach(slot -> handles.put(slot.key, slot.handle));
    return handles;
  }

  List<Slot> slots() {
    return slots;
  }

  @Nullable Slot find(String key) {
    for (Slot slot : slots) {
      if (slot.key.equals(key)) {
        return slot;
      }
    }
    return null;
  }

  Overlay with(String key, TableEntry entry) {
    List<Slot> changed = slotsBeside(key);
    changed.add(new Slot(key, entry.handle(), entry));
    return new Overlay(changed);
  }

  Overlay without(String key) {
    return new Overlay(slotsBeside(key));
  }

  private List<Slot> slotsBeside(String key) {
    List<Slot> others = new ArrayList<>(slots.size() + 1);
    for (Slot slot : slots) {
      if (!slot.key.equals(key)) {
        others.add(slot);
      }
    }
    return others;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Overlay overlay && handles().equals(overlay.handles());
  }

  @Override
  public int hashCode() {
    return handles().hashCode();
  }
}
