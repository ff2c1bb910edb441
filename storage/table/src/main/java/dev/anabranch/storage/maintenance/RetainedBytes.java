package dev.anabranch.storage.maintenance;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.fileio.MovedFiles;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TableHandle;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.scan.key.IndexFile;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.RetainedGraph;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * What one ref keeps from a vacuum: tables' files, and rows that are still in the log.
 *
 * @param total the bytes of its head, and the exclusive ones
 * @param exclusive the bytes that no vacuum could keep without it: of its head, and of the merge
 *     bases that only it needs
 */
public record RetainedBytes(Ref ref, long total, long exclusive) {
  /** For each ref, by name. This lists all table files, and reads the manifests of each head. */
  public static List<RetainedBytes> of(Warehouse warehouse) {
    VersionStore versions = warehouse.versions();
    List<Ref> refs = versions.refs();
    RetainedGraph graph = RetainedGraph.of(refs, versions.horizon(), versions);
    Sizes sizes = new Sizes(warehouse.tables());
    Map<Commit, RoaringBitmap> held = new HashMap<>();
    for (Commit commit : graph.commits()) {
      RoaringBitmap all = new RoaringBitmap();
      versions
          .stateOf(commit)
          .entries(TableEntry.class)
          .forEach(table -> all.or(sizes.heldBy(table)));
      held.put(commit, all);
    }
    RoaringBitmap all = RoaringBitmap.or(held.values().iterator());
    List<RetainedBytes> found = new ArrayList<>();
    for (Ref ref : refs) {
      Set<Commit> others =
          refs.stream()
              .filter(other -> !other.equals(ref))
              .map(other -> versions.commitOf(other.hash()))
              .collect(toSet());
      RoaringBitmap own = all.clone();
      graph.keptBy(others).forEach(commit -> own.andNot(requireNonNull(held.get(commit))));
      RoaringBitmap head = requireNonNull(held.get(versions.commitOf(ref.hash())));
      found.add(new RetainedBytes(ref, sizes.sum(RoaringBitmap.or(own, head)), sizes.sum(own)));
    }
    return found;
  }

  /** Numbers the files and the nodes of tails, so that sets of them are bitmaps. */
  private static final class Sizes {
    private final Tables tables;
    private final MetadataCache manifests = new MetadataCache("manifests");
    private final Map<String, Integer> numbers = new HashMap<>();
    private final List<Long> bytes = new ArrayList<>();
    private final Map<TableHandle, RoaringBitmap> byState = new HashMap<>();

    Sizes(Tables tables) {
      this.tables = tables;
      try (Stream<ObjectStore.Listed> all = tables.files().list()) {
        all.forEach(
            file -> {
              int number = numberOf(MovedFiles.sourceOf(IndexFile.dataFileOf(file.key())), () -> 0);
              bytes.set(number, bytes.get(number) + file.size());
            });
      }
    }

    private int numberOf(String name, LongSupplier size) {
      return numbers.computeIfAbsent(
          name,
          first -> {
            bytes.add(size.getAsLong());
            return bytes.size() - 1;
          });
    }

    RoaringBitmap heldBy(TableEntry table) {
      return byState.computeIfAbsent(
          table.handle(),
          first -> {
            Cancellation.current().check();
            LiveSet live = new LiveSet(tables, Long.MAX_VALUE, manifests);
            live.add(StoredForms.of(table, tables, Long.MAX_VALUE));
            RoaringBitmap held = new RoaringBitmap();
            live.files().forEach(key -> held.add(numberOf(key, () -> 0)));
            live.packed()
                .forEach(
                    node -> held.add(numberOf(node.hex(), () -> tables.tails().storedBytes(node))));
            return held;
          });
    }

    long sum(RoaringBitmap some) {
      return some.stream().mapToLong(bytes::get).sum();
    }
  }
}
