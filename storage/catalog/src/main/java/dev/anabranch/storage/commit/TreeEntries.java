package dev.anabranch.storage.commit;

import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.CheckEntry;
import dev.anabranch.storage.metadata.PipeEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import java.util.List;
import java.util.Optional;

/** The entries of a commit's tree. */
record TreeEntries(Trie<CatalogEntry> trie) implements Entries {
  @Override
  public Optional<CatalogEntry> get(String key) {
    return trie.get(key);
  }

  @Override
  public <T extends CatalogEntry> List<T> list(Class<T> kind) {
    boolean separate =
        kind == SchemaEntry.class || kind == CheckEntry.class || kind == PipeEntry.class;
    return (separate ? trie.separateEntries() : trie.toMap())
        .values().stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  @Override
  public Entries with(CatalogEntry entry) {
    return new TreeEntries(trie.with(entry.key(), entry));
  }

  @Override
  public Entries without(CatalogEntry entry) {
    return new TreeEntries(trie.with(entry.key(), null));
  }

  @Override
  public List<Trie.Difference<CatalogEntry>> diff(Entries other) {
    return trie.diff(((TreeEntries) other).trie);
  }
}
