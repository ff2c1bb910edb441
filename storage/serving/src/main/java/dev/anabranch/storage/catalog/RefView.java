package dev.anabranch.storage.catalog;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.flush.TailFlush;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import dev.anabranch.storage.write.WriteResources;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.jspecify.annotations.Nullable;

/**
 * Reads and commits to one ref, in Iceberg's names and with Iceberg's exceptions.
 *
 * @param batch if present, it collects the commits, and none is made
 */
record RefView(Warehouse warehouse, Settings settings, String ref, @Nullable CommitBatch batch) {
  /** Only another flush, or a vacuum that retains next to nothing, can overtake a flush. */
  private static final int FLUSH_ATTEMPTS = 5;

  /** A table, and a commit that holds it. */
  record Held(TableEntry table, Commit commit) {}

  RefView(Warehouse warehouse, Settings settings, String ref) {
    this(warehouse, settings, ref, null);
  }

  CatalogState state() {
    return warehouse.versions().stateOf(head());
  }

  private Commit head() {
    VersionStore versions = warehouse.versions();
    Commit commit = new History(versions).resolve(ref);
    versions.horizon().requireRetained(commit);
    return commit;
  }

  Optional<Held> held(TableIdentifier name) {
    Commit commit = head();
    return table(warehouse.versions().stateOf(commit), name).map(table -> new Held(table, commit));
  }

  /** The table as it is on the ref now, with every row in Iceberg's files. */
  Optional<Held> flushed(TableIdentifier name, Consumer<Held> then) {
    for (int attempt = 1; ; attempt++) {
      long horizon = warehouse.versions().horizon().number();
      Optional<Held> held = held(name);
      try {
        if (held.isEmpty() || !TailFlush.isNeeded(held.get().table(), warehouse.tables())) {
          held.ifPresent(then);
          return held;
        }
        flush(held.get());
        // A stream could not go on from a snapshot that the branch has passed by.
        TableEntry now = table(state(), name).orElse(null);
        if (now == null
            || attempt == FLUSH_ATTEMPTS
            || TailFlush.leadsTo(held.get().table(), now, warehouse.tables())) {
          held.ifPresent(then);
          return held;
        }
      } catch (AnabranchException e) {
        if (attempt == FLUSH_ATTEMPTS || warehouse.versions().latestHorizon().number() == horizon) {
          throw e;
        }
      }
    }
  }

  private void flush(Held held) {
    if (settings.flag(Property.READ_ONLY)) {
      throw SqlState.READ_ONLY.error(
          "%s on '%s' has rows that are not in Iceberg's files yet, and read_only=true forbids"
              + " writing them there. Run FLUSH CATALOG AT REF '%s' through the driver, or leave"
              + " read_only out.",
          held.table().displayName(), ref, ref.replace("'", "''"));
    }
    try (ScanCache cache = ScanCache.withoutColumns();
        MemoryBudget memory = MemoryBudget.ofHeap(settings.bytes(Property.MEMORY_LIMIT))) {
      new TailFlush(warehouse, new WriteResources(cache, memory, settings))
          .flush(held.commit(), held.table());
    }
  }

  void requireBranch() {
    Ref branch =
        warehouse
            .versions()
            .findRef(ref)
            .filter(found -> found.type() == Ref.Type.BRANCH)
            .orElseThrow(
                () -> new ForbiddenException("'%s' is not a branch, so it takes no commits.", ref));
    try {
      branch.requireWritable();
    } catch (AnabranchException e) {
      throw forbidden(e);
    }
  }

  /** An engine cleans up after this exception, and knows not to try again. */
  private static ForbiddenException forbidden(AnabranchException refusal) {
    return new ForbiddenException(
        refusal, "%s (SQLSTATE %s)", refusal.getMessage(), refusal.state().code());
  }

  /** Returns whether {@code change} changed anything. It is called again if the branch moves. */
  boolean commit(String message, UnaryOperator<CatalogState> change) {
    requireBranch();
    if (batch != null) {
      batch.add(message, change);
      return true;
    }
    VersionStore versions = warehouse.versions();
    try {
      return versions
          .commit(
              ref,
              new Cancellation(),
              head -> CommitDraft.of(change.apply(versions.stateOf(head)), message))
          .isPresent();
    } catch (AnabranchException e) {
      // An engine deletes its files when a commit fails, so an unknown outcome must be reported as
      // unknown.
      throw switch (e.state()) {
        case OUTCOME_UNKNOWN -> new CommitStateUnknownException(e);
        case LOST_RACE -> new CommitFailedException(e, "%s", e.getMessage());
        case NOT_PERMITTED -> forbidden(e);
        default -> e;
      };
    }
  }

  static Optional<SchemaEntry> schema(CatalogState state, Namespace namespace) {
    return namespace.length() == 1 ? state.schema(namespace.level(0)) : Optional.empty();
  }

  static SchemaEntry requireSchema(CatalogState state, Namespace namespace) {
    return schema(state, namespace)
        .orElseThrow(() -> new NoSuchNamespaceException("Namespace does not exist: %s", namespace));
  }

  static Optional<TableEntry> table(CatalogState state, TableIdentifier name) {
    return schema(state, name.namespace())
        .flatMap(schema -> state.relation(schema.name(), name.name()))
        .filter(TableEntry.class::isInstance)
        .map(TableEntry.class::cast);
  }

  /** The schema in which a new table can have this name. */
  static String requireFree(CatalogState state, TableIdentifier name) {
    String schema = requireSchema(state, name.namespace()).name();
    state
        .relation(schema, name.name())
        .ifPresent(
            taken -> {
              throw new AlreadyExistsException(
                  "%s already exists: %s",
                  taken instanceof TableEntry ? "Table" : "View with same name", name);
            });
    return schema;
  }
}
