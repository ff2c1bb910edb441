package dev.anabranch.database.statement;

import dev.anabranch.database.context.RowWatch;
import dev.anabranch.database.reference.ReferentialActions;
import dev.anabranch.database.reference.StateChange;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.iceberg.VersionedTable;

/** Makes referential actions part of a statement, under its own line of the commit message. */
record ActionHost(StatementContext queries, Revision revision, String summary)
    implements ReferentialActions.Host {
  @Override
  public StateChange.Access access() {
    return queries.accessTo(revision);
  }

  @Override
  public CatalogState state() {
    return queries.transaction().latest(revision).state();
  }

  @Override
  public void watch(VersionedTable table, RowWatch watch) {
    queries.watch(table, watch);
  }

  @Override
  public void save(VersionedTable table) {
    queries.transaction().write(revision, table.saveTo(state()), summary);
  }
}
