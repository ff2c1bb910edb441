package dev.anabranch.database.resolve;

import dev.anabranch.database.transaction.Revision;
import dev.anabranch.database.transaction.SessionDefaults;
import dev.anabranch.database.transaction.Transaction;
import dev.anabranch.storage.metadata.CatalogEntry;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/**
 * The catalog entries that binding a statement looked up. Its plan can be reused while they are
 * unchanged.
 */
public final class Lookups {
  private record Lookup(String ref, String key, Optional<CatalogEntry> found) {}

  private final Set<Lookup> lookups = new LinkedHashSet<>();
  private final String ref;
  private final String schema;
  private boolean reusable = true;

  /** The ref and the schema are those that bare names were looked up in. */
  Lookups(String ref, String schema) {
    this.ref = ref;
    this.schema = schema;
  }

  /** Looks an entry up, and remembers the answer. */
  Optional<CatalogEntry> find(Revision revision, String key) {
    Optional<CatalogEntry> found = revision.state().entry(key);
    note(revision, key, found);
    return found;
  }

  /**
   * Records a lookup. One in an attached catalog prevents reuse, since checking it again would cost
   * a request to its server.
   */
  void note(Revision revision, String key, Optional<CatalogEntry> found) {
    if (revision.isVersioned()) {
      lookups.add(new Lookup(revision.name(), key, found));
    } else {
      preventReuse();
    }
  }

  /**
   * Call it when the plan depends on something other than catalog entries, such as a file or a
   * parameter's value.
   */
  void preventReuse() {
    reusable = false;
  }

  /**
   * Whether every lookup gives the same result now. Those that it repeats count as reads of the
   * transaction.
   */
  public boolean areValidIn(SessionDefaults defaults, Transaction transaction) {
    if (!reusable || !ref.equals(defaults.ref()) || !schema.equals(defaults.schema())) {
      return false;
    }
    for (Lookup lookup : lookups) {
      Revision revision = transaction.revision(lookup.ref());
      if (!revision.state().entry(lookup.key()).equals(lookup.found())) {
        return false;
      }
      transaction.recordRead(revision, lookup.key());
    }
    return true;
  }

  public boolean include(Revision revision, CatalogEntry entry) {
    return lookups.contains(new Lookup(revision.name(), entry.key(), Optional.of(entry)));
  }
}
