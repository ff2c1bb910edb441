package dev.anabranch.database.context;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Entries;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.CatalogEntry;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What a check or a view looked up in a state. It gives the same result in any other state in which
 * those lookups do.
 */
public final class CatalogReads {
  private final CatalogState state;
  private final Set<String> keys = ConcurrentHashMap.newKeySet();
  private volatile boolean listed;

  public CatalogReads(CatalogState state) {
    this.state = state;
  }

  /** The state, for reading only, with each lookup noted. */
  public CatalogState watched() {
    return CatalogState.of(new Watched());
  }

  public boolean holdIn(CatalogState other) {
    return listed
        ? state.diff(other).isEmpty()
        : keys.stream().allMatch(key -> state.entry(key).equals(other.entry(key)));
  }

  private final class Watched implements Entries {
    @Override
    public Optional<CatalogEntry> get(String key) {
      keys.add(key);
      return state.entry(key);
    }

    @Override
    public <T extends CatalogEntry> List<T> list(Class<T> kind) {
      listed = true;
      return state.entries(kind);
    }

    @Override
    public Entries with(CatalogEntry entry) {
      throw SqlState.unexpected(entry);
    }

    @Override
    public Entries without(CatalogEntry entry) {
      throw SqlState.unexpected(entry);
    }

    @Override
    public List<Trie.Difference<CatalogEntry>> diff(Entries other) {
      throw SqlState.unexpected(other);
    }
  }
}
