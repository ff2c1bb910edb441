package dev.anabranch.storage.warehouse;

import static dev.anabranch.storage.warehouse.TestWarehouses.addSchema;
import static dev.anabranch.storage.warehouse.TestWarehouses.branch;
import static dev.anabranch.storage.warehouse.TestWarehouses.commit;
import static dev.anabranch.storage.warehouse.TestWarehouses.head;
import static dev.anabranch.storage.warehouse.TestWarehouses.state;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.metadata.CheckEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.object.CountingStore;
import dev.anabranch.storage.object.CountingStore.Cost;
import dev.anabranch.storage.object.MemoryStore;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Costs are counted in requests and bytes, each time through a connection with cold caches. */
class GrowthTest {
  private final CountingStore store = new CountingStore(new MemoryStore());
  private final Warehouse warehouse = TestWarehouses.in(store);

  private Cost costOf(Consumer<Warehouse> work) {
    Warehouse cold = TestWarehouses.in(store);
    Cost cost = store.costOf(() -> work.accept(cold));
    assertThat(cost.listings()).isZero();
    return cost;
  }

  private void addTables(int count) {
    TableEntry model = TestWarehouses.table(warehouse, "main").entry();
    commit(
        warehouse,
        "main",
        state -> {
          CatalogState grown = state;
          for (int i = 0; i < count; i++) {
            grown = grown.with(model.renamed("public", "t" + i));
          }
          return grown;
        });
  }

  @Test
  void tenThousandTablesHardlyShow() {
    TestWarehouses.createTable(warehouse);
    Cost branchOfOne = costOf(cold -> branch(cold, "a", "main"));
    addTables(10_000);
    assertThat(costOf(cold -> branch(cold, "b", "main"))).isEqualTo(branchOfOne);
    assertThat(costOf(cold -> TestWarehouses.table(cold, "main")).reads()).isLessThanOrEqualTo(6);
    Cost append = costOf(cold -> TestWarehouses.edit(cold, "main", TestWarehouses::append));
    assertThat(append.writes()).isLessThanOrEqualTo(2);
    assertThat(append.bytesWritten()).isLessThan(8_000);
    assertThat(costOf(cold -> state(cold, "b").diff(state(cold, "main"))).reads())
        .isLessThanOrEqualTo(10);
    assertThat(costOf(cold -> state(cold, "main").entries(CheckEntry.class)).reads())
        .isLessThanOrEqualTo(4);
  }

  @Test
  void manyRefsAndALongLogHardlyShow() {
    Warehouse idle = TestWarehouses.in(store);
    for (int i = 0; i < 3000; i++) {
      branch(warehouse, "b" + i, "main");
    }
    Cost open = store.costOf(() -> head(TestWarehouses.in(store), "b7"));
    assertThat(open.reads()).isLessThan(45);
    assertThat(open.listings()).isZero();
    assertThat(store.costOf(() -> head(idle, "b2999")).reads()).isLessThan(75);
    assertThat(store.costOf(() -> idle.versions().ref("b2999")).reads()).isEqualTo(1);
    assertThat(costOf(cold -> addSchema(cold, "b7", "s")).writes()).isEqualTo(1);
    store.delete("log/hint");
    assertThat(store.costOf(() -> head(TestWarehouses.in(store), "b7")).reads()).isLessThan(60);
    assertThat(TestWarehouses.in(store).versions().refs()).hasSize(3001);
  }
}
