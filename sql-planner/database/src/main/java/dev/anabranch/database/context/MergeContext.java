package dev.anabranch.database.context;

import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.version.VersionStore;

/** Adds the warehouse's commits and tables, for merges and diffs. It reaches no transaction. */
public interface MergeContext extends QueryContext {
  VersionStore versions();

  Tables tables();

  /** Binds a stored query, reading the tables that it names in {@code state}. */
  BoundQuery bindStored(String sql, String defaultSchema, CatalogState state);

  /** The same, in a state that {@code branch} is about to have. */
  BoundQuery bindStored(String sql, String defaultSchema, String branch, CatalogState state);

  /** This context, but a name that says {@code AT BRANCH branch} finds it in {@code state}. */
  MergeContext supposing(String branch, CatalogState state);
}
