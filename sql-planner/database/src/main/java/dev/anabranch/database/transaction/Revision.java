package dev.anabranch.database.transaction;

import dev.anabranch.database.temporary.TemporaryCatalog;
import dev.anabranch.storage.access.CatalogView;
import dev.anabranch.storage.access.Version;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import org.jspecify.annotations.Nullable;

/**
 * A catalog as a transaction sees it, including the transaction's own uncommitted edits. A
 * transaction has one view of each ref, and of each attached catalog.
 */
public record Revision(CatalogView catalog, @Nullable CatalogState edited) {
  static Revision of(CatalogView catalog) {
    return new Revision(catalog, null);
  }

  public CatalogState state() {
    return edited == null ? catalog.state() : edited;
  }

  public Revision withState(CatalogState other) {
    return new Revision(catalog, other);
  }

  public boolean isTemporary() {
    return catalog instanceof TemporaryCatalog;
  }

  public boolean isVersioned() {
    return catalog.version().isPresent();
  }

  /** Fails if the catalog has no versions. */
  public Version version() {
    return catalog.version().orElseThrow(() -> Version.absentFrom(catalog.name()));
  }

  public void requireVersioned() {
    Version unused = version();
  }

  /** A branch's or a tag's name; for any other commit, its hash. */
  public String name() {
    return version().name();
  }

  public Commit commit() {
    return version().commit();
  }

  /** Whether both are the same branch, or the same catalog without branches. */
  public boolean isOn(Revision other) {
    return catalog == other.catalog;
  }

  @Override
  public String toString() {
    return catalog.toString();
  }
}
