package dev.anabranch.storage.attached;

import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Turns what a transaction did to an attached catalog into the one request that does it. */
record ServerChange(AttachedView transaction, AttachedCatalog catalog) {
  /** Nothing is sent before the result is run. */
  Runnable of(List<Trie.Difference<CatalogEntry>> differences) {
    CatalogEntry before = only(differences.stream().map(Trie.Difference::before));
    CatalogEntry after = only(differences.stream().map(Trie.Difference::after));
    if (before instanceof TableEntry old && after instanceof TableEntry now) {
      return ofTable(old, now);
    } else if (before != null && after != null) {
      throw transaction.tooManyChanges();
    } else if (after instanceof TableEntry created) {
      return commitOf(created);
    } else if (before instanceof TableEntry dropped) {
      TableIdentifier name = transaction.handleOf(dropped).table().name();
      return () -> catalog.change("drop the table " + name, server -> server.drop(name));
    } else if (after instanceof SchemaEntry) {
      Namespace name = transaction.objects().namespaceNamed(after.name());
      return () ->
          catalog.change("create the schema '" + name + "'", server -> server.create(name));
    } else if (before instanceof SchemaEntry) {
      Namespace name = namespace(before.name());
      return () -> catalog.change("drop the schema '" + name + "'", server -> server.drop(name));
    } else if (before == null && after == null) {
      return () -> {};
    }
    throw SqlState.unexpected(Objects.requireNonNullElse(after, before));
  }

  private @Nullable CatalogEntry only(Stream<@Nullable CatalogEntry> entries) {
    List<@Nullable CatalogEntry> present = entries.filter(Objects::nonNull).toList();
    if (present.size() > 1) {
      throw transaction.tooManyChanges();
    }
    return present.isEmpty() ? null : present.get(0);
  }

  private Namespace namespace(String schema) {
    return transaction.objects().namespace(schema).orElseThrow(transaction::tooManyChanges);
  }

  private Runnable ofTable(TableEntry old, TableEntry now) {
    ServerTable table = transaction.handleOf(old).table();
    if (transaction.handleOf(now).table() != table) {
      throw transaction.tooManyChanges();
    }
    if (!old.handle().equals(now.handle())) {
      return commitOf(now);
    }
    TableIdentifier to =
        TableIdentifier.of(namespace(now.schema()), transaction.objects().stored(now.name()));
    return to.equals(table.name())
        ? () -> {}
        : () ->
            catalog.change(
                "rename the table " + table.name(), server -> server.rename(table.name(), to));
  }

  private Runnable commitOf(TableEntry entry) {
    ServerHandle.Loaded state = transaction.handleOf(entry);
    if (!entry.displayName().equals(state.table().name().toString())) {
      throw transaction.tooManyChanges();
    }
    return () -> commit(state.table(), state.metadata());
  }

  /**
   * After a conflict or a time-out, checks whether the commit landed: a client or a proxy may have
   * sent it twice, and the conflict may be with the first copy.
   */
  private void commit(ServerTable table, TableMetadata next) {
    TableMetadata base = table.base();
    try {
      catalog.change(
          "commit to the table " + table.name(), server -> table.operations().commit(base, next));
    } catch (AnabranchException e) {
      if (e.state() != SqlState.LOST_RACE && e.state() != SqlState.OUTCOME_UNKNOWN) {
        throw e;
      }
      TableMetadata now = reload(table, e);
      if (now != null && holdsCommit(now, base, next)) {
        return;
      }
      boolean unchanged =
          now != null
              && base != null
              && Objects.equals(now.metadataFileLocation(), base.metadataFileLocation());
      // If nobody else committed, the cause was a lock or a refusal, and a retry would not help.
      throw e.state() == SqlState.LOST_RACE && unchanged
          ? SqlState.IO_ERROR.error("%s", String.valueOf(e.getMessage()))
          : e;
    }
  }

  private @Nullable TableMetadata reload(ServerTable table, AnabranchException failure) {
    try {
      return catalog
          .ask(
              "load the table " + table.name(),
              Cancellation.NEVER,
              server -> server.load(table.name()).map(TableOperations::current))
          .orElse(null);
    } catch (AnabranchException e) {
      throw failure.state() == SqlState.OUTCOME_UNKNOWN
          ? failure
          : SqlState.OUTCOME_UNKNOWN.error(
              e,
              "%s Whether the commit was made all the same could not be checked.",
              String.valueOf(failure.getMessage()));
    }
  }

  private static boolean holdsCommit(
      TableMetadata now, @Nullable TableMetadata base, TableMetadata next) {
    Snapshot ours = next.currentSnapshot();
    return ours != null
        && (base == null || base.snapshot(ours.snapshotId()) == null)
        && now.snapshot(ours.snapshotId()) != null;
  }
}
