package dev.anabranch.storage.s3;

import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStoreContract;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class S3StoreTest extends ObjectStoreContract {
  private static S3Server server;

  @BeforeAll
  static void start() throws Exception {
    server = new S3Server();
  }

  @AfterAll
  static void stop() throws Exception {
    server.close();
  }

  @Override
  protected Settings newLocation() {
    return new Settings(server.newLocation(), server.properties());
  }

  @Test
  void missingBucketIsNamed() {
    Settings settings = new Settings("s3://absent/x", server.properties());
    assertFails(SqlState.CANNOT_CONNECT, "bucket of s3://absent/x", () -> Warehouse.open(settings));
  }

  @Test
  void wrongSecretIsReportedAndNotShown() {
    Map<String, String> properties = new HashMap<>(server.properties());
    properties.put("s3.secret-access-key", "hunter2");
    Settings settings = new Settings(server.newLocation(), properties);
    assertFails(SqlState.BAD_CREDENTIALS, "credentials", () -> Warehouse.open(settings));
    assertThatThrownBy(() -> Warehouse.open(settings)).hasMessageNotContaining("hunter2");
  }

  @Test
  void keysInTheLocationAreRefusedAndNotShown() {
    Settings settings = new Settings("s3://me:hunter2@lake/x", server.properties());
    assertThatThrownBy(() -> Warehouse.open(settings))
        .hasMessageContaining("s3://bucket/prefix")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void s3aIsS3() {
    try (ObjectStore store = ObjectStores.open("s3a://lake/a/b/", newLocation())) {
      assertThat(store.root()).isEqualTo("s3://lake/a/b");
    }
  }
}
