package dev.anabranch.storage.commit;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.CheckEntry;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.PipeEntry;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.SequenceEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TypeEntry;
import dev.anabranch.storage.metadata.UnknownEntry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The entries of a commit: its tree, with the newer handles of its overlay. */
record TreeEntries(Trie<TreeValue> trie, Overlay overlay) implements Entries {
  @Override
  public Optional<CatalogEntry> get(String key) {
    return Optional.ofNullable(find(key));
  }

  private @Nullable CatalogEntry find(String key) {
    Overlay.Slot slot = overlay.find(key);
    return slot != null ? resolve(slot) : entryOf(key, trie.get(key).orElse(null));
  }

  private static @Nullable CatalogEntry entryOf(String key, @Nullable TreeValue value) {
    return value == null ? null : value.at(key);
  }

  private TableEntry resolve(Overlay.Slot slot) {
    return slot.entry(key -> (TableEntry) trie.get(key).orElseThrow().entry());
  }

  @Override
  public Optional<CatalogEntry> relation(String schema, String name) {
    CatalogEntry found = find(RelationEntry.keyOf(schema, name));
    if (found instanceof UnknownEntry) {
      throw SqlState.NOT_SUPPORTED.error(
          "%s.%s is a %s, which this driver does not know. Use a newer Anabranch.",
          schema, name, found.noun());
    }
    return Optional.ofNullable(found);
  }

  @Override
  public <T extends CatalogEntry> List<T> list(Class<T> kind) {
    boolean separate =
        kind == SchemaEntry.class
            || kind == SequenceEntry.class
            || kind == TypeEntry.class
            || kind == CheckEntry.class
            || kind == PipeEntry.class;
    return (separate ? trie.separateEntries() : trie.toMap())
        .entrySet().stream()
            .map(stored -> overlaid(stored.getKey(), stored.getValue()))
            .filter(kind::isInstance)
            .map(kind::cast)
            .toList();
  }

  @Override
  public List<SequenceEntry> sequences() {
    return list(SequenceEntry.class);
  }

  @Override
  public boolean hasForeignKeys() {
    return !trie.marked().isEmpty();
  }

  @Override
  public List<TableEntry> referringTo(TableEntry parent) {
    List<TableEntry> children = new ArrayList<>(0);
    for (TreeValue value : trie.marked()) {
      TableEntry child = (TableEntry) value.entry();
      for (Constraint constraint : child.definition().constraints()) {
        if (constraint instanceof Constraint.ForeignKey key && key.mayReferTo(parent)) {
          children.add((TableEntry) requireNonNull(overlaid(child.key(), value)));
          break;
        }
      }
    }
    return children;
  }

  private @Nullable CatalogEntry overlaid(String key, @Nullable TreeValue stored) {
    Overlay.Slot slot = overlay.find(key);
    return slot != null ? resolve(slot) : entryOf(key, stored);
  }

  @Override
  public Entries with(CatalogEntry entry) {
    String key = entry.key();
    if (entry instanceof TableEntry table
        && find(key) instanceof TableEntry before
        && before.equalsButForHandle(table)) {
      if (before.handle().equals(table.handle())) {
        return this;
      }
      boolean fits = overlay.slots().size() < Overlay.MOST_TABLES || overlay.find(key) != null;
      TreeEntries base = fits ? this : folded();
      return new TreeEntries(base.trie, base.overlay.with(key, table));
    }
    return new TreeEntries(put(trie, key, entry), overlay.without(key));
  }

  private static Trie<TreeValue> put(Trie<TreeValue> trie, String key, CatalogEntry entry) {
    return trie.with(key, TreeValue.after(trie.get(key).orElse(null), entry));
  }

  /** The same entries, all in the tree. */
  TreeEntries folded() {
    Trie<TreeValue> all = trie;
    for (Overlay.Slot slot : overlay.slots()) {
      all = put(all, slot.key, resolve(slot));
    }
    return new TreeEntries(all, Overlay.EMPTY);
  }

  @Override
  public Entries without(CatalogEntry entry) {
    return new TreeEntries(trie.with(entry.key(), null), overlay.without(entry.key()));
  }

  @Override
  public List<Trie.Difference<CatalogEntry>> diff(Entries entries) {
    TreeEntries other = (TreeEntries) entries;
    List<Trie.Difference<CatalogEntry>> found = new ArrayList<>();
    for (Trie.Difference<TreeValue> stored : trie.diff(other.trie)) {
      String key = stored.key();
      if (overlay.find(key) == null && other.overlay.find(key) == null) {
        note(found, key, entryOf(key, stored.before()), entryOf(key, stored.after()));
      }
    }
    boolean sameTree = trie.isSameAs(other.trie);
    for (Overlay.Slot slot : overlay.slots()) {
      Overlay.Slot theirs = other.overlay.find(slot.key);
      if (!sameTree || theirs == null || !slot.handle.equals(theirs.handle)) {
        note(found, slot.key, resolve(slot), other.find(slot.key));
      }
    }
    for (Overlay.Slot theirs : other.overlay.slots()) {
      if (overlay.find(theirs.key) == null) {
        note(found, theirs.key, find(theirs.key), other.resolve(theirs));
      }
    }
    found.sort(Comparator.comparing(Trie.Difference::key));
    return found;
  }

  private static void note(
      List<Trie.Difference<CatalogEntry>> found,
      String key,
      @Nullable CatalogEntry before,
      @Nullable CatalogEntry after) {
    if (!Objects.equals(before, after)) {
      found.add(new Trie.Difference<>(key, before, after));
    }
  }
}
