package dev.anabranch.storage.attached;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * Looks up a server's schemas and tables, and caches them for one transaction. An exact match of a
 * name wins over one in another case. A nested namespace is the schema {@code "a.b"}.
 */
final class ServerObjects {
  private final AttachedCatalog catalog;
  private final Map<String, Optional<Namespace>> namespaces = new HashMap<>();
  private final Map<List<String>, Optional<ServerTable>> tablesBySpelling = new HashMap<>();
  private final Map<TableIdentifier, Optional<ServerTable>> tables = new HashMap<>();
  private final Map<Namespace, List<TableIdentifier>> listings = new HashMap<>();
  private @Nullable List<Namespace> allNamespaces;
  private @Nullable Boolean foldsNames;

  ServerObjects(AttachedCatalog catalog) {
    this.catalog = catalog;
  }

  <T> T ask(String action, Function<CatalogServer, T> request) {
    return catalog.ask(action, Cancellation.current(), request);
  }

  private boolean foldsNames() {
    if (foldsNames == null) {
      foldsNames = ask("look up names", CatalogServer::foldsNames);
    }
    return foldsNames;
  }

  /** The name as the server would keep it. */
  String stored(String name) {
    return foldsNames() ? Names.fold(name) : name;
  }

  Namespace namespaceNamed(String schema) {
    return foldsNames() ? Namespace.of(stored(schema)) : Namespace.of(schema.split("\\.", -1));
  }

  Optional<Namespace> namespace(String schema) {
    return namespaces.computeIfAbsent(stored(schema), this::findNamespace);
  }

  private Optional<Namespace> findNamespace(String schema) {
    Namespace spelt = namespaceNamed(schema);
    if (ask("look up the schema '" + schema + "'", server -> server.exists(spelt))) {
      return Optional.of(spelt);
    }
    return foldsNames() ? Optional.empty() : only(schema, namespaces(), Namespace::toString);
  }

  List<Namespace> namespaces() {
    if (allNamespaces == null) {
      List<Namespace> found = new ArrayList<>(List.of(Namespace.empty()));
      for (int next = 0; next < found.size(); next++) {
        Namespace parent = found.get(next);
        // A server without nested namespaces may answer for any parent with its top level.
        childrenOf(parent).stream()
            .filter(child -> child.length() > parent.length())
            .forEach(found::add);
      }
      allNamespaces = found.stream().skip(1).distinct().toList();
    }
    return allNamespaces;
  }

  private List<Namespace> childrenOf(Namespace parent) {
    Supplier<List<Namespace>> children =
        () -> ask("list the schemas", server -> server.namespaces(parent));
    return parent.isEmpty() ? children.get() : unlessHidden(children);
  }

  /** For a listing of many namespaces. */
  List<TableIdentifier> visibleTablesIn(Namespace namespace) {
    return unlessHidden(() -> tablesIn(namespace));
  }

  /** A namespace that was listed may be forbidden to this user, or have been dropped since. */
  private static <T> List<T> unlessHidden(Supplier<List<T>> listing) {
    try {
      return listing.get();
    } catch (AnabranchException e) {
      if (e.state() != SqlState.NOT_PERMITTED && e.state() != SqlState.UNKNOWN_OBJECT) {
        throw e;
      }
      return List.of();
    }
  }

  List<TableIdentifier> tablesIn(Namespace namespace) {
    return listings.computeIfAbsent(
        namespace, key -> ask("list the tables of '" + key + "'", server -> server.tables(key)));
  }

  Optional<ServerTable> table(String schema, String name) {
    return tablesBySpelling.computeIfAbsent(
        List.of(schema, name),
        key ->
            load(TableIdentifier.of(namespaceNamed(schema), stored(name)))
                .or(() -> findInAnyCase(schema, name)));
  }

  private Optional<ServerTable> findInAnyCase(String schema, String name) {
    return foldsNames()
        ? Optional.empty()
        : namespace(schema)
            .flatMap(namespace -> only(name, tablesIn(namespace), TableIdentifier::name))
            .flatMap(this::load);
  }

  private Optional<ServerTable> load(TableIdentifier name) {
    return tables.computeIfAbsent(
        name,
        key ->
            ask(
                "load the table " + name,
                server ->
                    server
                        .load(name)
                        .map(
                            operations ->
                                new ServerTable(name, operations, operations.current()))));
  }

  private <T> Optional<T> only(String wanted, List<T> candidates, Function<T, String> nameOf) {
    List<T> alike =
        candidates.stream().filter(one -> Names.same(nameOf.apply(one), wanted)).toList();
    Optional<T> exact = alike.stream().filter(one -> nameOf.apply(one).equals(wanted)).findFirst();
    if (exact.isEmpty() && alike.size() > 1) {
      throw SqlState.AMBIGUOUS_NAME.error(
          "'%s' could be any of %s in %s. Spell it as the server does.",
          wanted, alike, catalog.attachment());
    }
    return exact.or(() -> alike.stream().findFirst());
  }
}
