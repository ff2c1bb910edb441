package dev.anabranch.database.merge;

import dev.anabranch.compiler.syntax.Versioning.Policy;
import dev.anabranch.database.merge.shape.ThreeWay;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.metadata.CatalogEntry;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a merge does with an object that both sides changed. */
interface MergeRules {
  /**
   * An object's merged state.
   *
   * @param entry null if the object is dropped
   * @param changes what the merge commit must record about the table
   */
  record Resolution(@Nullable CatalogEntry entry, List<TableChange> changes) {
    static Resolution of(@Nullable CatalogEntry entry) {
      return new Resolution(entry, List.of());
    }
  }

  /** Merges the versions, or throws a {@link Conflict}. */
  Resolution resolve(ThreeWay<CatalogEntry> object);

  /**
   * Throws a {@link Conflict} if {@code successor} may not replace our version. It is also called
   * for an object that only their side changed.
   */
  default void checkReplacement(@Nullable CatalogEntry ours, @Nullable CatalogEntry successor) {}

  Policy policy(ThreeWay<CatalogEntry> object);

  /** Joins any of the objects, which are given by identity, that count as one. */
  default Map<String, ThreeWay<CatalogEntry>> paired(Map<String, ThreeWay<CatalogEntry>> objects) {
    return objects;
  }

  /** The merged state, after whatever else follows from this result for an object. */
  default CatalogState completed(
      CatalogState merged, ThreeWay<CatalogEntry> object, @Nullable CatalogEntry result) {
    return merged;
  }
}
