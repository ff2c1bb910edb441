package dev.anabranch.storage.object;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.warehouse.TestWarehouses;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class MemoryStoreTest extends ObjectStoreContract {
  @Override
  protected Settings newLocation() {
    return TestWarehouses.settings("mem:" + UUID.randomUUID());
  }

  @Test
  void warehouseWithNoNameIsPrivate() {
    TestWarehouses.branch(Warehouse.open(TestWarehouses.settings("mem:")), "b", "main");
    assertThat(Warehouse.open(TestWarehouses.settings("mem:")).versions().refs()).hasSize(1);
  }

  @Test
  void namedWarehouseLastsUntilShutdown() {
    Settings settings = newLocation();
    try (Warehouse first = Warehouse.open(settings)) {
      TestWarehouses.branch(first, "b", "main");
    }
    Warehouse second = Warehouse.open(settings);
    assertThat(second.versions().refs()).hasSize(2);
    second.shutdown();
    assertThat(Warehouse.open(settings).versions().refs()).hasSize(1);
  }
}
