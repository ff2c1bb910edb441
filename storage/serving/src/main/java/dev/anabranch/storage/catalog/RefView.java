package dev.anabranch.storage.catalog;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;

/** Reads and commits to one ref, in Iceberg's names and with Iceberg's exceptions. */
record RefView(Warehouse warehouse, String ref) {
  CatalogState state() {
    VersionStore versions = warehouse.versions();
    Commit commit = new History(versions).resolve(ref);
    versions.horizon().requireRetained(commit);
    return versions.stateOf(commit);
  }

  void requireBranch() {
    VersionStore versions = warehouse.versions();
    if (versions.findRef(ref).filter(found -> found.type() == Ref.Type.BRANCH).isEmpty()) {
      throw new ForbiddenException("'%s' is not a branch, so it takes no commits.", ref);
    }
  }

  /** Returns whether {@code change} changed anything. It is called again if the branch moves. */
  boolean commit(String message, UnaryOperator<CatalogState> change) {
    requireBranch();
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
