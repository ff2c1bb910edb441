package dev.anabranch.jdbc.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedReader;
import java.io.PipedWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeCommandTest {
  private static final Namespace PUBLIC = Namespace.of("public");
  private static final TableIdentifier BIRDS = TableIdentifier.of("public", "birds");

  @TempDir private Path folder;
  private final StringWriter err = new StringWriter();
  private final List<RESTCatalog> clients = new ArrayList<>();
  private Thread server;
  private String warehouse;
  private String address;

  @BeforeEach
  void createWarehouse() {
    warehouse = "jdbc:anabranch:" + folder.resolve("lake");
    String script =
        "CREATE TAG empty; CREATE BRANCH \"새/x 1\"; CREATE TABLE birds AT BRANCH \"새/x 1\" (name VARCHAR)";
    assertThat(run(warehouse, "-c", script)).isZero();
  }

  @AfterEach
  void stop() throws IOException, InterruptedException {
    for (RESTCatalog client : clients) {
      client.close();
    }
    if (server != null) {
      server.interrupt();
      server.join();
    }
  }

  private int run(String... arguments) {
    return Main.run(
        arguments, InputStream.nullInputStream(), new PrintWriter(err), new PrintWriter(err));
  }

  private String serve(String... options) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("serve", warehouse, "--port", "0"));
    arguments.addAll(List.of(options));
    PipedReader printed = new PipedReader();
    PrintWriter out = new PrintWriter(new PipedWriter(printed));
    server =
        new Thread(
            () ->
                Main.run(
                    arguments.toArray(String[]::new), InputStream.nullInputStream(), out, out));
    server.start();
    String announcement = new BufferedReader(printed).readLine();
    address = announcement.substring(announcement.lastIndexOf(' ') + 1);
    return announcement;
  }

  private RESTCatalog client(Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(Map.of("uri", address, "io-impl", InMemoryFileIO.class.getName()));
    RESTCatalog client = new RESTCatalog();
    clients.add(client);
    client.initialize("lake", all);
    return client;
  }

  /** A plain socket, as HTTP clients choose the Host header themselves. */
  private String send(String head, String body) throws IOException {
    URI uri = URI.create(address);
    try (Socket socket = new Socket(uri.getHost(), uri.getPort())) {
      String request =
          head + "\r\nConnection: close\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
      socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
      return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  @Test
  void readsAnyRefOnLoopbackAndWritesNone() throws IOException {
    assertThat(serve()).startsWith("The REST catalog is read-only at http://127.0.0.1:");
    assertThat(client(Map.of()).listTables(PUBLIC)).isEmpty();
    RESTCatalog branch = client(Map.of("warehouse", "새/x 1"));
    assertThat(branch.loadTable(BIRDS).schema().findField("name")).isNotNull();
    assertThatThrownBy(() -> branch.dropTable(BIRDS))
        .isInstanceOf(ForbiddenException.class)
        .hasMessageContaining("--writable");
    assertThat(client(Map.of("warehouse", "새/x 1~1")).tableExists(BIRDS)).isFalse();
    assertThatThrownBy(() -> client(Map.of("warehouse", "mian"))).hasMessageContaining("'main'");
    assertThat(send("GET /v1/config HTTP/1.1\r\nHost: localhost.example", ""))
        .startsWith("HTTP/1.1 403");
  }

  @Test
  void writesForTheBearerOfItsToken() throws IOException {
    Path token = Files.writeString(folder.resolve("token"), "open-sesame\n");
    assertThat(serve("--writable", "--token-file", token.toString()))
        .contains("writable")
        .doesNotContain("sesame");
    assertThatThrownBy(() -> client(Map.of())).isInstanceOf(NotAuthorizedException.class);
    assertThatThrownBy(() -> client(Map.of("token", "open")))
        .isInstanceOf(NotAuthorizedException.class);
    RESTCatalog branch = client(Map.of("token", "open-sesame", "warehouse", "새/x 1"));
    branch.renameTable(BIRDS, TableIdentifier.of("public", "waders"));
    assertThat(run(warehouse, "-c", "SELECT * FROM waders AT BRANCH \"새/x 1\"")).isZero();
    assertThatThrownBy(
            () ->
                client(Map.of("token", "open-sesame", "warehouse", "empty"))
                    .createNamespace(Namespace.of("s")))
        .hasMessageContaining("not a branch");
    assertThatThrownBy(
            () ->
                branch
                    .buildTable(
                        BIRDS, branch.loadTable(TableIdentifier.of("public", "waders")).schema())
                    .withLocation(folder.resolve("elsewhere").toString())
                    .createTransaction())
        .hasMessageContaining("location cannot be set");
    String post =
        "POST /v1/bWFpbg/namespaces HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer open-sesame";
    for (String body : List.of("", "null", "{", "{}", "{\"namespace\": [\"a\", \"b\"]}")) {
      assertThat(send(post, body)).as(body).startsWith("HTTP/1.1 400");
    }
  }

  @Test
  void refusesToStartUnguarded() throws IOException {
    assertThat(run("serve", warehouse, "--writable")).isEqualTo(2);
    // With mem:, nothing would listen even if the check were missing.
    assertThat(run("serve", "jdbc:anabranch:mem:", "--host", "0.0.0.0")).isEqualTo(2);
    assertThat(
            run(
                "serve",
                warehouse,
                "--token-file",
                Files.createFile(folder.resolve("empty")).toString()))
        .isEqualTo(2);
    assertThat(run("serve", "jdbc:anabranch:mem:")).isEqualTo(1);
    assertThat(err.toString())
        .contains(
            "--writable needs a bearer token",
            "other than loopback needs",
            "one word",
            "cannot reach those of mem:");
  }
}
