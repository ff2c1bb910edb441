package dev.anabranch.storage.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.CatalogTests;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Iceberg's own suite. Two of its tests switch on a table's garbage collection, which would delete
 * the files of other branches; here they show that it stays off.
 */
abstract class VersionedCatalogTests<C extends Catalog & SupportsNamespaces>
    extends CatalogTests<C> {
  /** The suite expects these of every catalog. */
  static Map<String, String> withSuiteDefaults(Map<String, String> properties) {
    Map<String, String> all = new HashMap<>(properties);
    all.put("table-default.default-key1", "catalog-default-key1");
    all.put("table-default.default-key2", "catalog-default-key2");
    all.put("table-default.override-key3", "catalog-default-key3");
    all.put("table-override.override-key3", "catalog-override-key3");
    all.put("table-override.override-key4", "catalog-override-key4");
    return all;
  }

  @Override
  protected boolean requiresNamespaceCreate() {
    return true;
  }

  @Override
  protected boolean overridesRequestedLocation() {
    return true;
  }

  @Override
  protected String baseTableLocation(TableIdentifier table) {
    return null;
  }

  @Override
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  public void testRemoveUnusedSpec(boolean withBranch) {
    catalog().createNamespace(NS);
    Table table =
        catalog()
            .buildTable(TABLE, SCHEMA)
            .withPartitionSpec(SPEC)
            .withProperty(TableProperties.GC_ENABLED, "true")
            .create();
    table.newFastAppend().appendFile(FILE_A).commit();
    if (withBranch) {
      assertThatThrownBy(() -> table.manageSnapshots().createBranch("test").commit())
          .hasMessageContaining("CREATE BRANCH");
    }
    assertThatThrownBy(() -> table.expireSnapshots().commit())
        .hasMessageContaining("GC is disabled");
  }

  @Override
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  public void testRemoveUnusedSchemas(boolean byRemoving) {
    catalog().createNamespace(NS);
    Table table = catalog().buildTable(TABLE, SCHEMA).create();
    String key = TableProperties.GC_ENABLED;
    (byRemoving ? table.updateProperties().remove(key) : table.updateProperties().set(key, "true"))
        .commit();
    assertThat(catalog().loadTable(TABLE).properties()).containsEntry(key, "false");
  }

  @Test
  void aMalformedNameMappingIsRefused() {
    catalog().createNamespace(NS);
    String key = TableProperties.DEFAULT_NAME_MAPPING;
    assertThatThrownBy(() -> catalog().buildTable(TABLE, SCHEMA).withProperty(key, "{}").create())
        .hasMessageContaining("is malformed");

    Table table = catalog().buildTable(TABLE, SCHEMA).create();
    assertThatThrownBy(() -> table.updateProperties().set(key, "{}").commit())
        .isNotInstanceOf(CommitStateUnknownException.class)
        .hasMessageContaining("is malformed");
    assertThat(catalog().loadTable(TABLE).properties()).doesNotContainKey(key);
  }
}
