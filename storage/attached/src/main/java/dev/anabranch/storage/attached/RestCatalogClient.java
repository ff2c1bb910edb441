package dev.anabranch.storage.attached;

import dev.anabranch.storage.object.OutsideStores;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;

/** An Iceberg REST catalog, through Iceberg's own client. */
record RestCatalogClient(RESTSessionCatalog client, SessionContext session)
    implements CatalogServer {
  /** These properties keep the prefix {@code rest.}, which is part of Iceberg's names for them. */
  private static final Pattern KEEPS_PREFIX = Pattern.compile("(client|auth)\\..*");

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
      RestCatalogClient server = new RestCatalogClient(client, SessionContext.createEmpty());
      try {
        client.initialize(attachment.name(), propertiesOf(attachment));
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
    return properties;
  }

  @Override
  public boolean foldsNames() {
    return false;
  }

  @Override
  public List<Namespace> namespaces(Namespace parent) {
    return client.listNamespaces(session, parent);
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
