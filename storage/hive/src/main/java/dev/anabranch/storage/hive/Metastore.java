package dev.anabranch.storage.hive;

import static java.util.stream.Collectors.joining;

import dev.anabranch.storage.attached.CatalogServer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.LockRequestBuilder;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.hive_metastoreConstants;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.ClientPool;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.hadoop.ConfigProperties;
import org.apache.iceberg.hive.HiveHadoopUtil;
import org.apache.iceberg.hive.HiveTableOperations;
import org.apache.iceberg.hive.MetastoreUtil;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.LocationUtil;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** A Hive Metastore. Iceberg's own code commits to it, so it locks as other engines do. */
final class Metastore implements CatalogServer {
  /**
   * Engines spell the type in either case. Some databases under a metastore cannot compare its long
   * texts with {@code =}.
   */
  private static final String ICEBERG_TABLES =
      Stream.of("ICEBERG", "iceberg", "Iceberg")
          .map(
              type ->
                  hive_metastoreConstants.HIVE_FILTER_FIELD_PARAMS
                      + "table_type like \""
                      + type
                      + "\"")
          .collect(joining(" or "));

  private static final String METADATA = BaseMetastoreTableOperations.METADATA_LOCATION_PROP;

  private final Configuration configuration;
  private final Clients clients;
  private final FileIO io;

  private final class Operations extends HiveTableOperations {
    @SuppressWarnings("NullAway") // No key management: encrypted tables are refused.
    Operations(TableIdentifier table) {
      super(configuration, clients, io, null, "hive", table.namespace().level(0), table.name());
    }
  }

  private interface Command {
    void run(IMetaStoreClient client) throws TException;
  }

  Metastore(Configuration configuration, FileIO io) {
    this.configuration = configuration;
    this.clients = new Clients(configuration);
    this.io = io;
  }

  private <T> T ask(ClientPool.Action<T, IMetaStoreClient, TException> request) {
    try {
      return clients.run(request);
    } catch (org.apache.hadoop.hive.metastore.api.AlreadyExistsException e) {
      throw new AlreadyExistsException(e, "%s", e.getMessage());
    } catch (NoSuchObjectException e) {
      throw new NoSuchNamespaceException(e, "%s", e.getMessage());
    } catch (InvalidObjectException | InvalidOperationException e) {
      throw new ValidationException(e, "%s", e.getMessage());
    } catch (TException e) {
      throw new IllegalStateException(e);
    }
  }

  private void send(Command command) {
    ask(
        client -> {
          command.run(client);
          return true;
        });
  }

  @Override
  public boolean foldsNames() {
    return true;
  }

  @Override
  public List<Namespace> namespaces(Namespace parent) {
    return parent.isEmpty()
        ? ask(IMetaStoreClient::getAllDatabases).stream().map(Namespace::of).toList()
        : List.of();
  }

  @Override
  public boolean exists(Namespace namespace) {
    try {
      database(namespace);
      return true;
    } catch (NoSuchNamespaceException e) {
      return false;
    }
  }

  private Database database(Namespace namespace) {
    return ask(client -> client.getDatabase(namespace.level(0)));
  }

  @Override
  public List<TableIdentifier> tables(Namespace namespace) {
    return ask(
            client -> client.listTableNamesByFilter(namespace.level(0), ICEBERG_TABLES, (short) -1))
        .stream()
        .map(name -> TableIdentifier.of(namespace, name))
        .toList();
  }

  @Override
  public Optional<TableOperations> load(TableIdentifier table) {
    return Optional.<TableOperations>of(new Operations(table))
        .filter(found -> found.current() != null);
  }

  @Override
  public Staged stage(
      TableIdentifier table,
      Schema schema,
      PartitionSpec spec,
      SortOrder order,
      @Nullable String location,
      Map<String, String> properties) {
    if (!table.name().matches("\\w+")) {
      throw new ValidationException(
          "a table's name there has only the letters a to z, digits and _");
    }
    String folder =
        location != null
            ? location
            : LocationUtil.stripTrailingSlash(database(table.namespace()).getLocationUri())
                + "/"
                + table.name();
    return new Staged(
        new Operations(table),
        TableMetadata.newTableMetadata(schema, spec, order, folder, properties));
  }

  @Override
  public void drop(TableIdentifier table) {
    send(
        client ->
            client.dropTable(
                table.namespace().level(0),
                table.name(),
                /* deleteData= */ false,
                /* ignoreUnknownTab= */ true));
  }

  /** A rename rewrites the whole table object, so it must exclude concurrent commits. */
  @Override
  public void rename(TableIdentifier from, TableIdentifier to) {
    send(
        client -> {
          if (!locks(client.getTable(from.namespace().level(0), from.name()))) {
            rename(client, from, to);
            return;
          }
          LockResponse lock = client.lock(exclusiveLockOn(from));
          try {
            if (lock.getState() != LockState.ACQUIRED) {
              throw new CommitFailedException("another writer holds its lock");
            }
            rename(client, from, to);
          } finally {
            client.unlock(lock.getLockid());
          }
        });
  }

  private void rename(IMetaStoreClient client, TableIdentifier from, TableIdentifier to)
      throws TException {
    Table table = client.getTable(from.namespace().level(0), from.name());
    table.setDbName(to.namespace().level(0));
    table.setTableName(to.name());
    Map<String, String> condition =
        locks(table)
            ? Map.of()
            : Map.of(
                "expected_parameter_key",
                METADATA,
                "expected_parameter_value",
                table.getParameters().getOrDefault(METADATA, ""));
    MetastoreUtil.alterTable(client, from.namespace().level(0), from.name(), table, condition);
  }

  /**
   * Whether the table's writers use Hive locks, rather than a compare-and-set on its parameters.
   */
  private boolean locks(Table table) {
    return PropertyUtil.propertyAsBoolean(
        table.getParameters(),
        TableProperties.HIVE_LOCK_ENABLED,
        configuration.getBoolean(ConfigProperties.LOCK_HIVE_ENABLED, true));
  }

  private static LockRequest exclusiveLockOn(TableIdentifier table) {
    LockComponent component =
        new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, table.namespace().level(0));
    component.setTablename(table.name());
    return new LockRequestBuilder("anabranch")
        .setUser(HiveHadoopUtil.currentUser())
        .addLockComponent(component)
        .build();
  }

  @Override
  public void create(Namespace namespace) {
    Database database = new Database();
    database.setName(namespace.level(0));
    database.setOwnerName(HiveHadoopUtil.currentUser());
    database.setOwnerType(PrincipalType.USER);
    send(client -> client.createDatabase(database));
  }

  @Override
  public void drop(Namespace namespace) {
    send(
        client ->
            client.dropDatabase(
                namespace.level(0),
                /* deleteData= */ false,
                /* ignoreUnknownDb= */ true,
                /* cascade= */ false));
  }

  @Override
  public void close() {
    clients.close();
  }
}
