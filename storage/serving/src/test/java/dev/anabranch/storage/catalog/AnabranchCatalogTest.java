package dev.anabranch.storage.catalog;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class AnabranchCatalogTest extends VersionedCatalogTests<AnabranchCatalog> {
  @TempDir private Path folder;
  private AnabranchCatalog catalog;

  @BeforeEach
  void open() {
    catalog = initCatalog("lake", Map.of());
  }

  @AfterEach
  void close() throws IOException {
    catalog.close();
  }

  @Override
  protected AnabranchCatalog catalog() {
    return catalog;
  }

  @Override
  protected AnabranchCatalog initCatalog(String name, Map<String, String> more) {
    Map<String, String> properties = withSuiteDefaults(more);
    properties.put("warehouse", folder.toString());
    AnabranchCatalog opened = new AnabranchCatalog();
    opened.initialize(name, properties);
    return opened;
  }
}
