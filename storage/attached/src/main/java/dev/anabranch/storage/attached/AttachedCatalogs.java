package dev.anabranch.storage.attached;

import dev.anabranch.storage.access.CatalogView;
import dev.anabranch.storage.config.CatalogSettings;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.fileio.UncommittedFiles;
import dev.anabranch.storage.object.OutsideStores;
import dev.anabranch.storage.type.Names;
import java.util.List;
import java.util.Optional;

/** The catalogs that one connection attaches beside the warehouse. */
public final class AttachedCatalogs implements AutoCloseable {
  private final List<AttachedCatalog> catalogs;

  /** Contacts no server. */
  public AttachedCatalogs(Settings settings, OutsideStores stores) {
    this.catalogs =
        CatalogSettings.in(settings).stream()
            .map(one -> new AttachedCatalog(new Attachment(one, settings), stores))
            .toList();
  }

  /** In lower case. */
  public List<String> names() {
    return catalogs.stream().map(AttachedCatalog::name).toList();
  }

  /** A new view, for one transaction, of the catalog with this name in any case. */
  public Optional<CatalogView> begin(String name, UncommittedFiles newFiles) {
    return catalogs.stream()
        .filter(catalog -> Names.same(catalog.name(), name))
        .findAny()
        .map(catalog -> new AttachedView(catalog, newFiles));
  }

  @Override
  public void close() {
    catalogs.forEach(AttachedCatalog::close);
  }
}
