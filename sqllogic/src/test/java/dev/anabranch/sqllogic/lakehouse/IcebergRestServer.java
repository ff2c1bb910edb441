package dev.anabranch.sqllogic.lakehouse;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.credentials.Credential;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;

/** Iceberg's reference REST catalog on a loopback port. A test can stand in front of it. */
public final class IcebergRestServer implements AutoCloseable {
  interface Handler {
    void handle(HttpServletResponse response) throws IOException, ServletException;
  }

  interface Gate {
    void pass(HttpServletRequest request, HttpServletResponse response, Handler catalog)
        throws Exception;
  }

  static final Gate OPEN = (request, response, catalog) -> catalog.handle(response);

  private final InMemoryCatalog catalog = new InMemoryCatalog();
  private final Server server =
      new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
  private volatile Gate gate = OPEN;
  private volatile List<Credential> credentials = List.of();

  /** New tables get folders below {@code warehouse}. */
  @SuppressWarnings("serial")
  public IcebergRestServer(String warehouse) throws Exception {
    catalog.initialize("backend", Map.of("warehouse", warehouse));
    RESTCatalogAdapter adapter =
        new RESTCatalogAdapter(catalog) {
          @Override
          protected <T extends RESTResponse> T execute(
              HTTPRequest request,
              Class<T> type,
              Consumer<ErrorResponse> onError,
              Consumer<Map<String, String>> onHeaders) {
            T answer = super.execute(request, type, onError, onHeaders);
            return answer instanceof LoadTableResponse table
                ? type.cast(
                    LoadTableResponse.builder()
                        .withTableMetadata(table.tableMetadata())
                        .addAllCredentials(credentials)
                        .build())
                : answer;
          }
        };
    RESTCatalogServlet servlet =
        new RESTCatalogServlet(adapter) {
          @Override
          protected void service(HttpServletRequest request, HttpServletResponse response)
              throws ServletException {
            try {
              gate.pass(request, response, answer -> super.service(request, answer));
            } catch (Exception e) {
              throw new ServletException(e);
            }
          }
        };
    ServletContextHandler context = new ServletContextHandler();
    context.addServlet(new ServletHolder(servlet), "/*");
    context.getServletHandler().setDecodeAmbiguousURIs(true);
    server.setHandler(context);
    // A nested namespace has a control character in its path.
    server
        .getConnectors()[0]
        .getConnectionFactory(HttpConnectionFactory.class)
        .getHttpConfiguration()
        .setUriCompliance(UriCompliance.UNSAFE);
    server.start();
  }

  public String uri() {
    return "http://127.0.0.1:" + server.getURI().getPort();
  }

  InMemoryCatalog catalog() {
    return catalog;
  }

  void guard(Gate gate) {
    this.gate = gate;
  }

  void grant(List<Credential> credentials) {
    this.credentials = credentials;
  }

  @Override
  public void close() throws Exception {
    server.stop();
  }
}
