package dev.anabranch.database.transaction;

import dev.anabranch.storage.access.CatalogView;
import dev.anabranch.storage.access.Version;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.fileio.UncommittedFiles;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.warehouse.WarehouseView;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The commit that each ref had when a transaction first read it, and its views of other catalogs.
 */
final class PinnedRefs {
  private final SessionResources resources;
  private final Tables tables;
  private final UncommittedFiles files;
  private final Map<String, WarehouseView> refs = new HashMap<>();
  private final Map<String, CatalogView> otherCatalogs = new HashMap<>();

  PinnedRefs(SessionResources resources, Tables tables, UncommittedFiles files) {
    this.resources = resources;
    this.tables = tables;
    this.files = files;
  }

  /** {@code heads} gives the commit from which a {@code ~n} counts. */
  WarehouseView get(String name, Function<String, Commit> heads) {
    WarehouseView known = refs.get(name);
    if (known == null) {
      known = view(resolve(name, heads));
      refs.put(name, known);
    }
    return known;
  }

  private Version resolve(String name, Function<String, Commit> heads) {
    Optional<Commit> ancestor = resources.history().asAncestor(name, heads);
    if (ancestor.isPresent()) {
      return Version.of(ancestor.get());
    }
    Optional<Ref> ref = resources.versions().findRef(name);
    if (ref.isEmpty()) {
      return Version.of(resources.history().asHash(name));
    }
    Version.Kind kind =
        switch (ref.get().type()) {
          case BRANCH -> Version.Kind.BRANCH;
          case TAG -> Version.Kind.TAG;
          case REMOTE -> Version.Kind.REMOTE;
        };
    return new Version(name, kind, resources.versions().commitOf(ref.get().hash()));
  }

  WarehouseView view(Version version) {
    return new WarehouseView(resources.versions(), tables, version);
  }

  WarehouseView viewOfBranch(String branch, Commit head) {
    return view(new Version(branch, Version.Kind.BRANCH, head));
  }

  Optional<CatalogView> otherCatalog(String name) {
    Optional<CatalogView> catalog =
        Optional.ofNullable(otherCatalogs.get(Names.fold(name)))
            .or(() -> resources.attached().begin(name, files));
    catalog.ifPresent(this::pin);
    return catalog;
  }

  void pin(CatalogView catalog) {
    if (catalog instanceof WarehouseView ref) {
      refs.put(ref.name(), ref);
    } else {
      otherCatalogs.put(catalog.name(), catalog);
    }
  }

  boolean isEmpty() {
    return refs.isEmpty();
  }

  /** The log number at which the first was pinned. */
  long began() {
    long first = Long.MAX_VALUE;
    for (WarehouseView view : refs.values()) {
      first = Math.min(first, view.began());
    }
    return first;
  }

  /** Whether a vacuum has moved its horizon past one of them. */
  boolean areOvertaken() {
    Horizon horizon = resources.versions().latestHorizon();
    return refs.values().stream().anyMatch(view -> view.isOvertakenBy(horizon));
  }

  void clear() {
    refs.clear();
    otherCatalogs.clear();
  }
}
