package dev.anabranch.storage.catalog;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Iceberg's suite once more, through Iceberg's REST client. */
@Tag("servers")
class RestApiTest extends VersionedCatalogTests<RESTCatalog> {
  private ServedApi api;
  private RESTCatalog client;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    api = new ServedApi(folder, body -> body);
    client = initCatalog("lake", Map.of());
  }

  @AfterEach
  void stop() throws IOException {
    client.close();

    api.close();
  }

  @Override
  protected RESTCatalog catalog() {
    return client;
  }

  @Override
  protected RESTCatalog initCatalog(String name, Map<String, String> more) {
    return api.client(name, withSuiteDefaults(more));
  }

  @Override
  protected boolean supportsServerSideRetry() {
    return true;
  }

  /** The server opens no file that a client names. */
  @Override
  @Test
  public void testRegisterTable() {
    assertThatThrownBy(() -> client.registerTable(TABLE, "/elsewhere/v1.metadata.json"))
        .isInstanceOf(UnsupportedOperationException.class);
  }

  @Override
  @Test
  public void testRegisterExistingTable() {
    client.createNamespace(NS);
    client.createTable(TABLE, SCHEMA);
    testRegisterTable();
  }
}
