package dev.anabranch.storage.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTCatalogProperties.SnapshotMode;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.GetNamespaceResponse;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewRepresentation;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's REST catalog protocol over a warehouse, without the HTTP server and authentication. A
 * client's {@code warehouse} setting names the ref, which the config response returns to it as the
 * prefix for its paths.
 */
public final class RestApi implements AutoCloseable {
  /** A status and its JSON, which may be empty. */
  public record Answer(int status, byte[] body) {}

  /** A request on one ref. Its path's parts are still encoded. */
  private record Call(
      RefView ref,
      AnabranchCatalog catalog,
      List<String> path,
      Map<String, String> query,
      byte[] body) {
    Namespace namespace() {
      return RESTUtil.decodeNamespace(path.get(4), NAMESPACE_SEPARATOR);
    }

    /** The table or view. */
    TableIdentifier table() {
      return TableIdentifier.of(namespace(), RESTUtil.decodeString(path.get(6)));
    }

    Namespace parent() {
      String parent = query.getOrDefault("parent", "");
      return parent.isEmpty() ? Namespace.empty() : Namespace.of(parent.split("\u001f", -1));
    }

    <T extends RESTRequest> T read(Class<T> request) {
      return RestJson.read(body, request);
    }
  }

  private interface Route {
    @Nullable RESTResponse answer(Call call);
  }

  private static final String NAMESPACE_SEPARATOR = "%1F";

  private final ServedWarehouse served;
  private final Warehouse warehouse;
  private final Settings settings;
  private final String defaultRef;
  private final boolean writable;
  private final Map<Endpoint, Route> routes = new LinkedHashMap<>();

  /**
   * Unless it is {@code writable} it takes no commit, and creates no warehouse. It still flushes
   * the tables that clients load, which only read-only settings forbid.
   */
  public RestApi(Settings settings, boolean writable) {
    if (!writable) {
      ServedWarehouse.requireExisting(settings);
    }
    this.settings = settings;
    this.served = new ServedWarehouse(settings);
    this.warehouse = served.warehouse();
    this.defaultRef = settings.text(Property.BRANCH);
    this.writable = writable && !settings.flag(Property.READ_ONLY);
    routeNamespaces();
    routeTables();
    routeViews();
  }

  private void routeNamespaces() {
    routes.put(
        Endpoint.V1_LIST_NAMESPACES, c -> CatalogHandlers.listNamespaces(c.catalog, c.parent()));
    routes.put(Endpoint.V1_LOAD_NAMESPACE, this::loadNamespace);
    routes.put(
        Endpoint.V1_CREATE_NAMESPACE,
        c -> CatalogHandlers.createNamespace(c.catalog, c.read(CreateNamespaceRequest.class)));
    routes.put(Endpoint.V1_UPDATE_NAMESPACE, RestApi::updateNamespace);
    withoutContent(
        Endpoint.V1_NAMESPACE_EXISTS,
        c -> CatalogHandlers.namespaceExists(c.catalog, c.namespace()));
    withoutContent(
        Endpoint.V1_DELETE_NAMESPACE, c -> CatalogHandlers.dropNamespace(c.catalog, c.namespace()));
  }

  private void routeTables() {
    routes.put(Endpoint.V1_LIST_TABLES, c -> CatalogHandlers.listTables(c.catalog, c.namespace()));
    routes.put(
        Endpoint.V1_LOAD_TABLE,
        c -> CatalogHandlers.loadTable(c.catalog, c.table(), SnapshotMode.ALL));
    routes.put(Endpoint.V1_CREATE_TABLE, this::createTable);
    routes.put(
        Endpoint.V1_UPDATE_TABLE,
        c -> CatalogHandlers.updateTable(c.catalog, c.table(), c.read(UpdateTableRequest.class)));
    withoutContent(
        Endpoint.V1_TABLE_EXISTS, c -> CatalogHandlers.tableExists(c.catalog, c.table()));
    withoutContent(Endpoint.V1_DELETE_TABLE, c -> CatalogHandlers.dropTable(c.catalog, c.table()));
    withoutContent(
        Endpoint.V1_RENAME_TABLE,
        c -> CatalogHandlers.renameTable(c.catalog, c.read(RenameTableRequest.class)));
    withoutContent(
        Endpoint.V1_COMMIT_TRANSACTION,
        c -> MultiTableCommit.commit(c.ref, c.read(CommitTransactionRequest.class)));
  }

  private void routeViews() {
    routes.put(Endpoint.V1_LIST_VIEWS, c -> CatalogHandlers.listViews(c.catalog, c.namespace()));
    routes.put(Endpoint.V1_LOAD_VIEW, c -> CatalogHandlers.loadView(c.catalog, c.table()));
    routes.put(Endpoint.V1_CREATE_VIEW, RestApi::createView);
    routes.put(
        Endpoint.V1_UPDATE_VIEW,
        c -> CatalogHandlers.updateView(c.catalog, c.table(), c.read(UpdateTableRequest.class)));
    withoutContent(Endpoint.V1_VIEW_EXISTS, c -> CatalogHandlers.viewExists(c.catalog, c.table()));
    withoutContent(Endpoint.V1_DELETE_VIEW, c -> CatalogHandlers.dropView(c.catalog, c.table()));
    withoutContent(
        Endpoint.V1_RENAME_VIEW,
        c -> CatalogHandlers.renameView(c.catalog, c.read(RenameTableRequest.class)));
  }

  private void withoutContent(Endpoint endpoint, Consumer<Call> action) {
    routes.put(
        endpoint,
        call -> {
          action.accept(call);
          return null;
        });
  }

  /**
   * Without a location, Trino commits an empty table before it runs a {@code CREATE TABLE AS}, and
   * older releases create none. Nothing is ever put there: see {@link #createTable}.
   */
  private RESTResponse loadNamespace(Call call) {
    Map<String, String> properties = call.catalog.loadNamespaceMetadata(call.namespace());
    properties.put(
        "location", schemasFolder() + RESTUtil.encodeString(call.namespace().toString()) + ".db");
    return GetNamespaceResponse.builder()
        .withNamespace(call.namespace())
        .setProperties(properties)
        .build();
  }

  private String schemasFolder() {
    return warehouse.tables().io().root() + "/schemas/";
  }

  /** Iceberg's handler sets and removes in two steps, which must be one commit. */
  private static RESTResponse updateNamespace(Call call) {
    CommitBatch batch = new CommitBatch(call.ref);
    RESTResponse response =
        CatalogHandlers.updateNamespaceProperties(
            batch.catalog(), call.namespace(), call.read(UpdateNamespacePropertiesRequest.class));
    batch.commit(state -> {});
    return response;
  }

  private static RESTResponse createView(Call call) {
    CreateViewRequest request = call.read(CreateViewRequest.class);
    List<ViewRepresentation> queries = request.viewVersion().representations();
    if (queries.isEmpty() || !queries.stream().allMatch(SQLViewRepresentation.class::isInstance)) {
      throw new BadRequestException("A view needs representations, and each of the type 'sql'.");
    }
    return CatalogHandlers.createView(call.catalog, call.namespace(), request);
  }

  private RESTResponse createTable(Call call) {
    CreateTableRequest request = call.read(CreateTableRequest.class);
    if (request.location() != null && request.location().startsWith(schemasFolder())) {
      // The client derived it from the namespace's, and will use the one in our answer.
      request = withoutLocation(request);
    } else if (request.location() != null) {
      EngineCommit.checkLocation(request.location(), warehouse.tables());
    }
    return request.stageCreate()
        ? CatalogHandlers.stageTableCreate(call.catalog, call.namespace(), request)
        : CatalogHandlers.createTable(call.catalog, call.namespace(), request);
  }

  private static CreateTableRequest withoutLocation(CreateTableRequest request) {
    CreateTableRequest.Builder copy =
        CreateTableRequest.builder()
            .withName(request.name())
            .withSchema(request.schema())
            .withPartitionSpec(request.spec())
            .withWriteOrder(request.writeOrder())
            .setProperties(request.properties());
    return (request.stageCreate() ? copy.stageCreate() : copy).build();
  }

  /** Handles one request. The path is still URL-encoded, and the query's values are decoded. */
  public Answer answer(String method, String rawPath, Map<String, String> query, byte[] body) {
    try {
      if (method.equals("GET") && rawPath.equals("/v1/config")) {
        return new Answer(200, RestJson.write(config(query.getOrDefault("warehouse", ""))));
      }
      List<String> path = List.of(rawPath.split("/", -1));
      for (Map.Entry<Endpoint, Route> route : routes.entrySet()) {
        if (matches(route.getKey(), method, path)) {
          RefView ref = refFor(method, path.get(2));
          RESTResponse response =
              route.getValue().answer(new Call(ref, new AnabranchCatalog(ref), path, query, body));
          return response == null
              ? new Answer(204, new byte[0])
              : new Answer(200, RestJson.write(response));
        }
      }
      return refusal(
          404,
          "NotFoundException",
          "This Iceberg REST catalog does not offer " + method + " " + rawPath);
    } catch (RuntimeException e) {
      return RestErrors.answerTo(e);
    }
  }

  /** An error in the protocol's form. The type is the name of one of Iceberg's exceptions. */
  public static Answer refusal(int status, String type, String message) {
    return RestErrors.answer(status, type, message);
  }

  private ConfigResponse config(String asked) {
    String ref = asked.isEmpty() ? defaultRef : asked;
    new RefView(warehouse, settings, ref).state();
    // A ref's name may hold slashes and dots, which clients and proxies would rewrite.
    String prefix = Base64.getUrlEncoder().withoutPadding().encodeToString(ref.getBytes(UTF_8));
    return ConfigResponse.builder()
        .withOverride("prefix", prefix)
        .withEndpoints(new ArrayList<>(routes.keySet()))
        .build();
  }

  private RefView refFor(String method, String prefix) {
    if (!writable && !method.equals("GET") && !method.equals("HEAD")) {
      throw new ForbiddenException(
          "This catalog is read-only. Serve it with --writable to take commits.");
    }
    return new RefView(
        warehouse, settings, new String(Base64.getUrlDecoder().decode(prefix), UTF_8));
  }

  private static boolean matches(Endpoint endpoint, String method, List<String> path) {
    String[] pattern = endpoint.path().split("/", -1);
    if (!endpoint.httpMethod().equals(method) || pattern.length != path.size()) {
      return false;
    }
    for (int i = 0; i < pattern.length; i++) {
      if (!pattern[i].startsWith("{") && !pattern[i].equals(path.get(i))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void close() {
    served.close();
  }
}
