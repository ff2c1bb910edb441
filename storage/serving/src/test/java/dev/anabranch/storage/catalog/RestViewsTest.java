package dev.anabranch.storage.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.metadata.ViewEntry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.view.ViewCatalogTests;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Iceberg's suite for views, through its REST client. The suite expects to read what it wrote, so
 * each answer holds the view as it is stored. {@code EngineViewsTest} covers what is added to it.
 */
@Tag("servers")
class RestViewsTest extends ViewCatalogTests<RESTCatalog> {
  private ServedApi api;
  private ServedWarehouse warehouse;
  private RefView main;
  private RESTCatalog client;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    api = new ServedApi(folder, this::asStored);
    Settings settings = new Settings(folder.toString(), Map.of());
    warehouse = new ServedWarehouse(settings);
    main = new RefView(warehouse.warehouse(), settings, "main");
    client =
        api.client(
            "lake",
            Map.of(
                "view-default.key1", "catalog-default-key1",
                "view-default.key2", "catalog-default-key2",
                "view-default.key3", "catalog-default-key3",
                "view-override.key3", "catalog-override-key3",
                "view-override.key4", "catalog-override-key4"));
  }

  private byte[] asStored(byte[] body) {
    ObjectNode answer = Json.read(body, ObjectNode.class, "the answer");
    for (ViewEntry view : main.state().entries(ViewEntry.class)) {
      ObjectNode stored =
          Json.read(view.foreign().metadata().getBytes(UTF_8), ObjectNode.class, view.name());
      if (stored.get("view-uuid").equals(answer.at("/metadata/view-uuid"))) {
        answer.set("metadata", stored);
      }
    }
    return Json.write(answer);
  }

  @AfterEach
  void stop() throws IOException {
    client.close();
    warehouse.close();
    api.close();
  }

  @Override
  protected RESTCatalog catalog() {
    return client;
  }

  @Override
  protected Catalog tableCatalog() {
    return client;
  }

  @Override
  protected boolean requiresNamespaceCreate() {
    return true;
  }

  @Override
  protected boolean supportsServerSideRetry() {
    return true;
  }

  /** The server opens no file that a client names. */
  @Override
  @Test
  public void registerView() {
    assertThatThrownBy(
            () ->
                client.registerView(
                    TableIdentifier.of("public", "v"), "/elsewhere/v1.metadata.json"))
        .isInstanceOf(UnsupportedOperationException.class);
  }

  /** Not run: it too needs registering. */
  @Override
  public void registerExistingView() {}

  /** Not run: it too needs registering. */
  @Override
  public void registerViewThatAlreadyExistsAsTable() {}

  /** Not run: it too needs registering. */
  @Override
  public void registerTableThatAlreadyExistsAsView() {}
}
