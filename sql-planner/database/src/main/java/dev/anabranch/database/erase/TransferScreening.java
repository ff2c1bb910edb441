package dev.anabranch.database.erase;

import dev.anabranch.database.constraint.Reference;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.erasure.Screening;
import dev.anabranch.storage.maintenance.TablePurge;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.remote.Traffic;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.write.WriteResources;
import java.util.Optional;
import java.util.function.Function;

/** Lends a statement's memory and plans to the screen of a transfer. */
public final class TransferScreening implements Screening, AutoCloseable {
  private final QueryContext context;
  private final ScanCache cache = ScanCache.withoutColumns();

  public TransferScreening(QueryContext context) {
    this.context = context;
  }

  @Override
  public WriteResources resources() {
    return new WriteResources(cache, context.memory(), context.settings(), context.parallelism());
  }

  @Override
  public Optional<String> brokenKey(
      TableEntry parent, CatalogState state, Function<TableEntry, TablePurge.Input> forms) {
    StoredVersion referred = versionOf(forms.apply(parent));
    if (referred.erasedCount() == 0) {
      return Optional.empty();
    }
    return Reference.to(parent, state, entry -> forms.apply(entry).table()).stream()
        .filter(reference -> reference.rules().enforced())
        .filter(
            reference ->
                ReferringRows.anyIn(
                    versionOf(forms.apply(reference.child().entry())).remainingRows(),
                    reference,
                    referred,
                    context))
        .findFirst()
        .map(
            reference ->
                "rows of %s refer to rows of %s by the foreign key %s"
                    .formatted(
                        reference.child().name(), parent.displayName(), reference.key().name()));
  }

  private StoredVersion versionOf(TablePurge.Input form) {
    StoredVersion version =
        new StoredVersion(form.table(), form.table(), resources().read(form.table()));
    form.erased()
        .forEach((file, rows) -> rows.stream().forEach(position -> version.erase(file, position)));
    return version;
  }

  /** Tells the user of the rows that a transfer has left out. */
  public void report(Traffic traffic, String target) {
    if (traffic.erased() > 0) {
      context.warn(
          "%d %s left out, having been erased %s. Run the ERASE in the other warehouse too."
              .formatted(
                  traffic.erased(), traffic.erased() == 1 ? "row was" : "rows were", target));
    }
  }

  @Override
  public void close() {
    cache.close();
  }
}
