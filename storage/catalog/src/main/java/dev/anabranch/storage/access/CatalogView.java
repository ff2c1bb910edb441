package dev.anabranch.storage.access;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.BranchUpdate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A catalog as one transaction sees it. An entry's {@link TableHandle} means something only to the
 * catalog that gave it. {@code toString} is what messages call the view.
 */
public interface CatalogView {
  /** Where names are looked up and listed. Editing the state changes nothing here. */
  CatalogState state();

  /** The ref or commit that this is, if the catalog has versions. */
  Optional<Version> version();

  /** Its version's name, or else the catalog's own. */
  String name();

  /** A private, editable copy of a table. */
  VersionedTable load(TableEntry entry);

  /** A table's definition, with the key that another engine may have given it. */
  TableDefinition definition(TableEntry entry);

  TableHistory history(TableEntry entry, List<TableChange> uncommitted);

  void requireWritable();

  /** Fails unless a new table may be given a location of the user's choice. */
  void requireLocations();

  /**
   * A table of this catalog that is like the draft. It exists once a state with it is committed.
   */
  VersionedTable create(VersionedTable draft, @Nullable String location);

  /** Fails unless one commit could take the catalog to this state. */
  void stage(CatalogState state);

  /**
   * Publishes an edited state atomically, or fails with {@code 40001} on a write conflict.
   *
   * @param ontoHead rebases the edits onto the newest commit, in a catalog that has commits
   * @return the commit, if the catalog made one
   */
  Optional<Commit> commit(CatalogState state, BranchUpdate ontoHead, Cancellation cancellation);
}
