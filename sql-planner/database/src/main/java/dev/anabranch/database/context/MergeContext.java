package dev.anabranch.database.context;

import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.flush.Flusher;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.version.VersionStore;
import java.util.List;

/** Adds the warehouse's commits and tables, for merges and diffs. It reaches no transaction. */
public interface MergeContext extends QueryContext {
  VersionStore versions();

  Tables tables();

  Flusher flusher();

  /** Binds a stored query, reading the tables that it names in {@code state}. */
  BoundQuery bindStored(String sql, String defaultSchema, CatalogState state);

  /** The same, where {@code state} is the state that a merge would give {@code branch}. */
  BoundQuery bindStored(String sql, String defaultSchema, String branch, CatalogState state);

  /** From now on, defaults find their sequences in these states. */
  void drawFrom(String branch, List<CatalogState> states);

  /** A context in which {@code AT BRANCH branch} reads {@code state}, as it would after a merge. */
  MergeContext withBranchState(String branch, CatalogState state);
}
