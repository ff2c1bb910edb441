package dev.anabranch.storage.attached;

import dev.anabranch.storage.config.HttpProxy;
import dev.anabranch.storage.object.OutsideStores;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/**
 * An Iceberg REST catalog, through Iceberg's own client.
 *
 * @param onAws see {@link AwsCatalogs#isGlueOrS3Tables}
 */
record RestCatalogClient(
    RESTSessionCatalog client, SessionContext session, OutsideStores stores, boolean onAws)
    implements CatalogServer {
  /** These properties keep the prefix {@code rest.}, which is part of Iceberg's names for them. */
  private static final Pattern KEEPS_PREFIX =
      Pattern.compile(
          "(client|auth)\\..*|sigv4-enabled|signing-(name|region)|access-key-id|secret-access-key|session-token");

  static final class Connector implements Provider {
    @Override
    public String type() {
      return "rest";
    }

    @Override
    public CatalogServer connect(Attachment attachment, OutsideStores stores) {
      RESTSessionCatalog client =
          new RESTSessionCatalog(
              properties ->
                  HTTPClient.builder(properties)
                      .uri(properties.get(CatalogProperties.URI))
                      .withHeaders(RESTUtil.configHeaders(properties))
                      .build(),
              (session, properties) -> new VendedCredentialsIo(stores, properties));
      Map<String, String> configuration = propertiesOf(attachment);
      RestCatalogClient server =
          new RestCatalogClient(
              client,
              SessionContext.createEmpty(),
              stores,
              AwsCatalogs.isGlueOrS3Tables(configuration));
      try {
        client.initialize(attachment.name(), configuration);
        return server;
      } catch (RuntimeException e) {
        server.close();
        throw e;
      }
    }
  }

  private static Map<String, String> propertiesOf(Attachment attachment) {
    String timeout = Long.toString(attachment.timeout().toMillis());
    Map<String, String> properties = new HashMap<>();
    properties.put("rest.client.connection-timeout-ms", timeout);
    properties.put("rest.client.socket-timeout-ms", timeout);
    properties.put("rest.client.max-retries", "2");
    attachment
        .clientProperties()
        .forEach(
            (key, value) ->
                properties.put(KEEPS_PREFIX.matcher(key).matches() ? "rest." + key : key, value));
    properties.put(CatalogProperties.URI, attachment.uri());
    // Iceberg's scans never run here, so there is nothing to report.
    properties.put(RESTCatalogProperties.METRICS_REPORTING_ENABLED, "false");
    AwsCatalogs.configureSigning(properties, attachment.settings());
    if (!properties.containsKey("rest.client.proxy.hostname")) {
      HttpProxy.of(URI.create(attachment.uri()))
          .ifPresent(
              proxy -> {
                properties.put("rest.client.proxy.hostname", proxy.host());
                properties.put("rest.client.proxy.port", Integer.toString(proxy.port()));
                properties.putIfAbsent("rest.client.proxy.username", proxy.user());
                properties.putIfAbsent("rest.client.proxy.password", proxy.password());
              });
    }
    return properties;
  }

  @Override
  public boolean foldsNames() {
    return onAws;
  }

  @Override
  public List<Namespace> namespaces(Namespace parent) {
    return onAws && !parent.isEmpty() ? List.of() : client.listNamespaces(session, parent);
  }

  @Override
  public boolean exists(Namespace namespace) {
    return client.namespaceExists(session, namespace);
  }

  @Override
  public List<TableIdentifier> tables(Namespace namespace) {
    return client.listTables(session, namespace);
  }

  /**
   * Ignores metadata tables, which Iceberg's client returns for a name like {@code "db.t".files}.
   */
  @Override
  public Optional<TableOperations> load(TableIdentifier table) {
    try {
      return client.loadTable(session, table) instanceof BaseTable loaded
          ? Optional.of(loaded.operations())
          : Optional.empty();
    } catch (NoSuchTableException | NoSuchNamespaceException e) {
      return Optional.empty();
    }
  }

  @Override
  public Staged stage(
      TableIdentifier table,
      Schema schema,
      PartitionSpec spec,
      SortOrder order,
      @Nullable String location,
      Map<String, String> properties) {
    if (onAws) {
      return unstaged(
          table,
          TableMetadata.newTableMetadata(schema, spec, order, table.toString(), properties),
          location);
    }
    BaseTransaction staged =
        (BaseTransaction)
            client
                .buildTable(session, table, schema)
                .withPartitionSpec(spec)
                .withSortOrder(order)
                .withLocation(location)
                .withProperties(properties)
                .createTransaction();
    return new Staged(staged.underlyingOps(), staged.currentMetadata());
  }

  private Staged unstaged(TableIdentifier table, TableMetadata draft, @Nullable String location) {
    String folder = location == null ? folderInNamespace(table) : location;
    Consumer<TableMetadata> create =
        metadata ->
            client
                .buildTable(session, table, metadata.schema())
                .withPartitionSpec(metadata.spec())
                .withSortOrder(metadata.sortOrder())
                .withLocation(folder)
                .withProperties(metadata.properties())
                .withProperty(
                    TableProperties.FORMAT_VERSION, Integer.toString(metadata.formatVersion()))
                .create();
    return new Staged(
        new UnstagedTable(table, draft, new VendedCredentialsIo(stores, Map.of()), create), draft);
  }

  /** Glue wants to be told a folder. S3 Tables chooses one, and its namespaces have none. */
  private @Nullable String folderInNamespace(TableIdentifier table) {
    String parent = client.loadNamespaceMetadata(session, table.namespace()).get("location");
    return parent == null || parent.isEmpty()
        ? null
        : LocationUtil.stripTrailingSlash(parent) + "/" + table.name();
  }

  @Override
  public void drop(TableIdentifier table) {
    client.dropTable(session, table);
  }

  @Override
  public void rename(TableIdentifier from, TableIdentifier to) {
    client.renameTable(session, from, to);
  }

  @Override
  public void create(Namespace namespace) {
    client.createNamespace(session, namespace, new HashMap<>());
  }

  @Override
  public void drop(Namespace namespace) {
    client.dropNamespace(session, namespace);
  }

  @Override
  public void close() {
    try {
      client.close();
    } catch (IOException ignored) {
      // Only idle sockets are left to close.
    }
  }
}
