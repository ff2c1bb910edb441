package dev.anabranch.storage.commit;

import static dev.anabranch.storage.warehouse.TestWarehouses.head;
import static dev.anabranch.storage.warehouse.TestWarehouses.state;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TableHandle;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.TestWarehouses;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class TreeEntriesTest {
  @Test
  void treeAndOverlayBehaveAsOneMap() {
    MemoryStore store = new MemoryStore();
    Warehouse warehouse = TestWarehouses.in(store);
    Random random = new Random(11);
    List<Map<String, TableEntry>> models = new ArrayList<>();
    List<Commit> commits = new ArrayList<>();
    Map<String, TableEntry> model = new TreeMap<>();

    for (int round = 0; round < 120; round++) {
      CatalogState state = state(warehouse, "main").with(new SchemaEntry("s" + round / 40));
      for (int edit = random.nextInt(random.nextBoolean() ? 3 : 20); edit >= 0; edit--) {
        TableHandle handle = new MetadataPointer("v" + random.nextInt(4));
        String id = random.nextInt(20) == 0 ? "other" : "usual";
        TableEntry table = TableEntry.blank("public", "t" + random.nextInt(45), id, handle);
        boolean drops = random.nextInt(20) == 0;
        state = drops ? state.without(table) : state.with(table);
        model.compute(table.key(), (key, old) -> drops ? null : table);
      }
      CommitDraft draft = CommitDraft.of(state, "Edit");
      warehouse.versions().commit("main", new Cancellation(), head -> draft);
      commits.add(head(warehouse, "main"));
      models.add(new TreeMap<>(model));
    }

    VersionStore cold = TestWarehouses.in(store).versions();
    for (int to = 0; to < commits.size(); to++) {
      int from = Math.max(0, to - random.nextInt(4));
      CatalogState after = cold.stateOf(cold.commitOf(commits.get(to).hash()));
      Map<String, CatalogEntry> patched = new TreeMap<>(models.get(from));
      for (var difference : warehouse.versions().stateOf(commits.get(from)).diff(after)) {
        if (!difference.key().startsWith("#")) {
          assertThat(difference.before())
              .isEqualTo(patched.get(difference.key()))
              .isNotEqualTo(difference.after());
          patched.compute(difference.key(), (key, old) -> difference.after());
        }
      }
      assertThat(patched).isEqualTo(models.get(to));
      assertThat(after.entries(TableEntry.class))
          .containsExactlyElementsOf(models.get(to).values());
    }
  }
}
