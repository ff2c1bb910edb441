package dev.anabranch.storage.catalog;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.metadata.ViewEntry;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.apache.iceberg.view.ViewOperations;
import org.apache.iceberg.view.ViewProperties;
import org.apache.iceberg.view.ViewRepresentation;
import org.jspecify.annotations.Nullable;

/**
 * One view on a ref. Its metadata is part of the commit, so it has no files to keep or to vacuum.
 */
final class RefViewOperations implements ViewOperations {
  private record Loaded(ViewEntry entry, ViewMetadata shown) {}

  private final RefView ref;
  private final TableIdentifier name;
  private @Nullable Loaded loaded;

  RefViewOperations(RefView ref, TableIdentifier name) {
    this.ref = ref;
    this.name = name;
    refresh();
  }

  private static Optional<ViewEntry> find(CatalogState state, TableIdentifier name) {
    return RefView.schema(state, name.namespace())
        .flatMap(schema -> state.relation(schema.name(), name.name()))
        .filter(ViewEntry.class::isInstance)
        .map(ViewEntry.class::cast);
  }

  private static NoSuchViewException missing(TableIdentifier name) {
    return new NoSuchViewException("View does not exist: %s", name);
  }

  @Override
  public synchronized @Nullable ViewMetadata current() {
    return loaded == null ? null : loaded.shown();
  }

  @Override
  public synchronized @Nullable ViewMetadata refresh() {
    ViewEntry entry = find(ref.state(), name).orElse(null);
    if (entry == null && loaded != null) {
      throw missing(name);
    }
    if (entry != null && (loaded == null || !loaded.entry().equals(entry))) {
      loaded = new Loaded(entry, ViewJson.shown(entry, ref));
    }
    return current();
  }

  @Override
  public synchronized void commit(@Nullable ViewMetadata base, ViewMetadata next) {
    if (base == next) {
      return;
    }
    if (base != current()) {
      throw stale();
    }
    ViewEntry before = loaded == null ? null : loaded.entry();
    ViewEntry.Foreign foreign = checked(before, next);
    ViewEntry after =
        before == null
            ? new ViewEntry(
                RefView.requireSchema(ref.state(), name.namespace()).name(), name.name(), foreign)
            : new ViewEntry(before.schema(), before.name(), foreign);
    // Made first, because a failure after the commit would look like a failed commit.
    Loaded saved = new Loaded(after, ViewJson.shown(after, ref));
    ref.commit(
        (before == null ? "CREATE VIEW " : "ALTER VIEW ") + after.displayName(),
        state -> {
          if (before == null) {
            RefView.requireSchema(state, name.namespace());
            holderOf(state, name)
                .ifPresent(
                    holder -> {
                      throw new AlreadyExistsException(
                          "%s with same name already exists: %s", holder, name);
                    });
          } else if (!find(state, name).orElseThrow(() -> missing(name)).equals(before)) {
            throw stale();
          }
          return state.with(after);
        });
    loaded = saved;
  }

  private ViewEntry.Foreign checked(@Nullable ViewEntry before, ViewMetadata next) {
    ValidationException.check(
        before == null || before.foreign() != null,
        "The view %s is in Anabranch's SQL. Change it through the driver, or drop it first.",
        name);
    ViewMetadata old = before == null ? null : ViewJson.stored(before, ref);
    ViewMetadata stored = ViewJson.toStore(next, old);
    Map<String, String> queries = queriesOf(stored);
    ValidationException.check(
        !queries.isEmpty(), "The view %s has no query in an engine's dialect.", name);
    ValidationException.check(
        !queries.containsKey(ViewJson.OWN_DIALECT),
        "A view in Anabranch's SQL is made through the driver, which checks it.");
    Set<String> lost = new TreeSet<>(old == null ? Set.of() : queriesOf(old).keySet());
    lost.removeAll(queries.keySet());
    String mayDrop = ViewProperties.REPLACE_DROP_DIALECT_ALLOWED;
    ValidationException.check(
        lost.isEmpty() || PropertyUtil.propertyAsBoolean(stored.properties(), mayDrop, false),
        "The view %s would lose its queries for %s. Drop it first, or set %s=true.",
        name,
        lost,
        mayDrop);
    return new ViewEntry.Foreign(ref.ref(), queries, ViewMetadataParser.toJson(stored));
  }

  private static Map<String, String> queriesOf(ViewMetadata view) {
    Map<String, String> queries = new HashMap<>();
    for (ViewRepresentation representation : view.currentVersion().representations()) {
      if (representation instanceof SQLViewRepresentation query) {
        queries.put(query.dialect().toLowerCase(Locale.ROOT), query.sql());
      }
    }
    return queries;
  }

  private CommitFailedException stale() {
    return new CommitFailedException(
        "Cannot commit: %s on '%s' has changed since it was read", name, ref.ref());
  }

  /** What has this name already: {@code Table} or {@code View}. */
  private static Optional<String> holderOf(CatalogState state, TableIdentifier name) {
    return RefView.table(state, name)
        .map(table -> "Table")
        .or(() -> find(state, name).map(view -> "View"));
  }

  static boolean drop(RefView ref, TableIdentifier name) {
    return ref.commit(
        "DROP VIEW " + name,
        state -> find(state, name).map(view -> without(state, view)).orElse(state));
  }

  static void rename(RefView ref, TableIdentifier from, TableIdentifier to) {
    ref.commit(
        "ALTER VIEW " + from + " RENAME TO " + to,
        state -> {
          ViewEntry view = find(state, from).orElseThrow(() -> missing(from));
          CatalogState rest = without(state, view);
          return rest.with(view.renamed(requireFree(rest, from, to), to.name()));
        });
  }

  /** The schema into which a table or a view can be renamed. */
  static String requireFree(CatalogState state, TableIdentifier from, TableIdentifier to) {
    holderOf(state, to)
        .ifPresent(
            holder -> {
              throw new AlreadyExistsException(
                  "Cannot rename %s to %s. %s already exists", from, to, holder);
            });
    return RefView.requireSchema(state, to.namespace()).name();
  }

  private static CatalogState without(CatalogState state, ViewEntry view) {
    ValidationException.check(
        view.partition() == null,
        "%s is a partition of a table. Change it through the driver.",
        view.displayName());
    return state.without(view);
  }
}
