package dev.anabranch.storage.catalog;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.MovedFiles;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.warehouse.Warehouse;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.view.BaseMetastoreViewCatalog;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewBuilder;
import org.apache.iceberg.view.ViewOperations;
import org.jspecify.annotations.Nullable;

/**
 * One ref of a warehouse as an Iceberg catalog. Its properties are {@code warehouse}, {@code ref}
 * and those of a JDBC URL. A namespace is a schema, and every change is a commit of the branch.
 */
public final class AnabranchCatalog extends BaseMetastoreViewCatalog implements SupportsNamespaces {
  private static final String REF = "ref";

  private String name = "lake";
  private Map<String, String> properties = Map.of();
  private @Nullable RefView ref;
  private @Nullable FileIO io;
  private @Nullable ServedWarehouse served;

  /** For Iceberg, which then calls {@link #initialize}. */
  public AnabranchCatalog() {}

  /** Shares an open warehouse. Its tables cannot be sent to other JVMs. */
  AnabranchCatalog(RefView ref) {
    this.ref = ref;
    this.io = ref.warehouse().tables().io();
  }

  @Override
  public void initialize(String name, Map<String, String> properties) {
    String location = properties.get(CatalogProperties.WAREHOUSE_LOCATION);
    if (location == null) {
      throw SqlState.CANNOT_CONNECT.error(
          "The catalog %s needs the property 'warehouse': a folder, s3://bucket/prefix or hdfs://host/path.",
          name);
    }
    // Ignoring this property would send a branch's writes to main.
    if (properties.containsKey(Property.BRANCH.key())) {
      throw SqlState.CANNOT_CONNECT.error(
          "The catalog %s takes its branch from the property 'ref'.", name);
    }
    Map<String, String> ofAnyRef = new HashMap<>(properties);
    ofAnyRef.remove(REF);
    ofAnyRef.remove(CatalogProperties.WAREHOUSE_LOCATION);
    Settings settings = new Settings(location, ofAnyRef);
    ServedWarehouse opened = new ServedWarehouse(settings);
    Warehouse warehouse = opened.warehouse();
    RefView view = new RefView(warehouse, settings, properties.getOrDefault(REF, Ref.MAIN));
    try {
      view.state();
    } catch (RuntimeException e) {
      opened.close();
      throw e;
    }
    this.name = name;
    this.properties = Map.copyOf(properties);
    this.ref = view;
    this.io = new CatalogIo(warehouse.tables().io(), settings);
    this.served = opened;
  }

  private RefView ref() {
    if (ref == null) {
      throw new IllegalStateException("The catalog has not been initialized");
    }
    return ref;
  }

  private Tables tables() {
    return ref().warehouse().tables();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  protected Map<String, String> properties() {
    return properties;
  }

  @Override
  protected TableOperations newTableOps(TableIdentifier table) {
    return new RefOperations(ref(), table, requireNonNull(io));
  }

  /** Iceberg calls this as a creation starts, so a taken name fails before any row is written. */
  @Override
  protected String defaultWarehouseLocation(TableIdentifier table) {
    RefView.requireFree(ref().state(), table);
    // The creation's files go below this folder, which is no table's location once it has
    // committed.
    return tables().io().folderOf(UUID.randomUUID().toString()).root();
  }

  @Override
  public TableBuilder buildTable(TableIdentifier table, Schema schema) {
    return new BaseMetastoreViewCatalogTableBuilder(table, schema) {
      @Override
      public TableBuilder withLocation(@Nullable String location) {
        if (location != null) {
          EngineCommit.checkLocation(location, tables());
        }
        return this;
      }
    };
  }

  @Override
  public Table registerTable(TableIdentifier table, String metadataFile) {
    if (tables().io().owns(metadataFile)) {
      return super.registerTable(table, MovedFiles.sourceOf(metadataFile));
    }
    String schema = RefView.requireFree(ref().state(), table);
    VersionedTable adopted =
        tables().register(schema, table.name(), tables().readOutside(metadataFile));
    ref()
        .commit(
            "REGISTER TABLE " + adopted.name(),
            state -> {
              RefView.requireFree(state, table);
              return adopted.saveTo(state);
            });
    return loadTable(table);
  }

  /** Iceberg's own would load the table, and so flush it. */
  @Override
  public boolean tableExists(TableIdentifier table) {
    return RefView.table(ref().state(), table).isPresent()
        || (MetadataTableType.from(table.name()) != null && super.tableExists(table));
  }

  @Override
  public List<TableIdentifier> listTables(Namespace namespace) {
    return relations(ref().state(), namespace)
        .filter(TableEntry.class::isInstance)
        .map(table -> TableIdentifier.of(namespace, table.name()))
        .toList();
  }

  private static Stream<RelationEntry> relations(CatalogState state, Namespace namespace) {
    String schema = RefView.requireSchema(state, namespace).name();
    return state.entries(RelationEntry.class).stream()
        .filter(entry -> Names.same(entry.schema(), schema));
  }

  /** Purges nothing: older commits and other branches still hold the files. */
  @Override
  public boolean dropTable(TableIdentifier table, boolean purge) {
    return ref()
        .commit(
            "DROP TABLE " + table,
            state -> RefView.table(state, table).map(found -> without(state, found)).orElse(state));
  }

  private static CatalogState without(CatalogState state, TableEntry table) {
    CatalogState rest = state.without(table);
    List<String> children = rest.referringTo(table).stream().map(TableEntry::displayName).toList();
    ValidationException.check(
        children.isEmpty(),
        "Foreign keys of %s refer to %s. Drop them through the driver first.",
        children,
        table.displayName());
    return rest;
  }

  @Override
  public void renameTable(TableIdentifier from, TableIdentifier to) {
    ref()
        .commit(
            "ALTER TABLE " + from + " RENAME TO " + to,
            state -> {
              TableEntry table =
                  RefView.table(state, from)
                      .orElseThrow(
                          () -> new NoSuchTableException("Table does not exist: %s", from));
              CatalogState rest = state.without(table);
              return rest.with(
                  table.renamed(RefViewOperations.requireFree(rest, from, to), to.name()));
            });
  }

  @Override
  protected ViewOperations newViewOps(TableIdentifier view) {
    return new RefViewOperations(ref(), view);
  }

  /** Left alone, Iceberg would give a new view the location of a table. */
  @Override
  public ViewBuilder buildView(TableIdentifier view) {
    String fallback =
        viewExists(view) ? null : ViewJson.defaultLocation(ref(), "" + UUID.randomUUID());
    return new BaseViewBuilder(view) {
      @Override
      public ViewBuilder withLocation(@Nullable String location) {
        return super.withLocation(location == null ? fallback : location);
      }
    }.withLocation(fallback);
  }

  @Override
  public View registerView(TableIdentifier view, String metadataFile) {
    throw new UnsupportedOperationException(
        "A view is kept in the commit, so none can be registered from a file.");
  }

  @Override
  public List<TableIdentifier> listViews(Namespace namespace) {
    return relations(ref().state(), namespace)
        .filter(ViewEntry.class::isInstance)
        .map(view -> TableIdentifier.of(namespace, view.name()))
        .toList();
  }

  @Override
  public boolean dropView(TableIdentifier view) {
    return RefViewOperations.drop(ref(), view);
  }

  @Override
  public void renameView(TableIdentifier from, TableIdentifier to) {
    RefViewOperations.rename(ref(), from, to);
  }

  @Override
  public void createNamespace(Namespace namespace, Map<String, String> metadata) {
    ValidationException.check(
        namespace.length() == 1 && !namespace.level(0).isEmpty(),
        "A namespace is a schema, whose name has one part: '%s' cannot be made.",
        namespace);
    String schema = namespace.level(0);
    ValidationException.check(
        !Names.same(schema, "sys") && !Names.same(schema, "information_schema"),
        "The schema name '%s' is reserved.",
        schema);
    ref()
        .commit(
            "CREATE SCHEMA " + schema,
            state -> {
              if (state.schema(schema).isPresent()) {
                throw new AlreadyExistsException("Namespace already exists: %s", namespace);
              }
              return state.with(schemaEntry(schema, metadata));
            });
  }

  private static SchemaEntry schemaEntry(String name, Map<String, String> properties) {
    ValidationException.check(
        !properties.containsKey("location"),
        "A schema's tables lie in the warehouse, so it takes no location.");
    return new SchemaEntry(name, properties);
  }

  @Override
  public List<Namespace> listNamespaces(Namespace parent) {
    CatalogState state = ref().state();
    if (!parent.isEmpty()) {
      RefView.requireSchema(state, parent);
      return List.of();
    }
    return state.entries(SchemaEntry.class).stream()
        .map(schema -> Namespace.of(schema.name()))
        .toList();
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(Namespace namespace) {
    return new HashMap<>(RefView.requireSchema(ref().state(), namespace).properties());
  }

  @Override
  public boolean dropNamespace(Namespace namespace) {
    return ref()
        .commit(
            "DROP SCHEMA " + namespace,
            state -> {
              SchemaEntry schema = RefView.schema(state, namespace).orElse(null);
              if (schema != null && relations(state, namespace).findAny().isPresent()) {
                throw new NamespaceNotEmptyException(
                    "Namespace %s is not empty: it holds tables or views", namespace);
              }
              return schema == null ? state : state.without(schema);
            });
  }

  @Override
  public boolean setProperties(Namespace namespace, Map<String, String> changes) {
    return editProperties(namespace, all -> all.putAll(changes));
  }

  @Override
  public boolean removeProperties(Namespace namespace, Set<String> keys) {
    return editProperties(namespace, all -> all.keySet().removeAll(keys));
  }

  private boolean editProperties(Namespace namespace, Consumer<Map<String, String>> edit) {
    return ref()
        .commit(
            "ALTER SCHEMA " + namespace,
            state -> {
              SchemaEntry schema = RefView.requireSchema(state, namespace);
              Map<String, String> edited = new HashMap<>(schema.properties());
              edit.accept(edited);
              return state.with(schemaEntry(schema.name(), edited));
            });
  }

  @Override
  public void close() throws IOException {
    if (served != null && io != null) {
      io.close();
      served.close();
    }
    super.close();
  }
}
