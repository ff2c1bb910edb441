package dev.anabranch.sqllogic.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.catalog.AnabranchCatalog;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a warehouse that the driver and Iceberg catalogs share. */
abstract class BesideEngines {
  @TempDir Path folder;
  Lake lake;
  private final List<AnabranchCatalog> catalogs = new ArrayList<>();

  @BeforeEach
  void open() throws SQLException {
    lake = new Lake(folder.resolve("lake"), Map.of());
  }

  @AfterEach
  void close() throws SQLException, IOException {
    for (AnabranchCatalog catalog : catalogs) {
      catalog.close();
    }
    catalogs.clear();
    lake.close();
  }

  AnabranchCatalog catalog(Map<String, String> options) {
    AnabranchCatalog catalog = new AnabranchCatalog();
    catalog.initialize("lake", options);
    catalogs.add(catalog);
    return catalog;
  }

  Table table(String ref, String name) {
    return catalog(lake.catalogOptions(ref)).loadTable(TableIdentifier.parse(name));
  }

  /** The table t. */
  Table table(String ref) {
    return table(ref, "public.t");
  }

  void assertSound() throws SQLException {
    assertThat(lake.lines("CHECK CATALOG").get(0)).contains("All is sound");
  }
}
