package dev.anabranch.storage.catalog;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.metadata.RelationEntry;
import java.util.List;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/** The changes of several tables as one commit of the branch, or none of them. */
final class MultiTableCommit {
  private static final int ATTEMPTS = 5;

  private MultiTableCommit() {}

  static void commit(RefView ref, CommitTransactionRequest request) {
    List<UpdateTableRequest> changes = request.tableChanges();
    List<TableIdentifier> names = changes.stream().map(UpdateTableRequest::identifier).toList();
    ValidationException.check(
        names.stream()
                .map(name -> RelationEntry.keyOf(name.namespace().toString(), name.name()))
                .distinct()
                .count()
            == names.size(),
        "A transaction may name each table only once: %s",
        names);
    ref.requireBranch();
    for (int attempt = 1; ; attempt++) {
      CatalogState start = ref.state();
      CommitBatch batch = new CommitBatch(ref);
      // A requirement that fails here fails the request: only the client can mend it.
      changes.forEach(
          change -> CatalogHandlers.updateTable(batch.catalog(), change.identifier(), change));
      try {
        batch.commit(state -> requireUnchanged(names, start, state));
        return;
      } catch (CommitFailedException lostRace) {
        if (attempt == ATTEMPTS) {
          throw lostRace;
        }
      }
    }
  }

  /** Covers the tables that have requirements but no updates, and so no step of their own. */
  private static void requireUnchanged(
      List<TableIdentifier> names, CatalogState start, CatalogState now) {
    for (TableIdentifier name : names) {
      if (!RefView.table(start, name).equals(RefView.table(now, name))) {
        throw new CommitFailedException("Cannot commit: %s has changed since it was read", name);
      }
    }
  }
}
