package dev.anabranch.jdbc.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsoleTest {
  private static Shop shop;
  private static Console console;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException, SQLException {
    shop = new Shop(folder.toString()).open();
    console = new Console(shop.readOnly(), 0);
  }

  @AfterAll
  static void stop() {
    console.close();
  }

  /** A plain socket, as HTTP clients choose the Host header themselves. */
  private static String send(String request, String headers) throws IOException {
    URI address = URI.create(console.url());
    try (Socket socket = new Socket(address.getHost(), address.getPort())) {
      socket
          .getOutputStream()
          .write((request + " HTTP/1.1\r\n" + headers + "\r\n\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private static JsonNode ask(String question) throws IOException {
    String reply = send("GET /api/" + question, "Host: localhost");
    return new ObjectMapper().readTree(reply.split("\r\n\r\n", 2)[1]);
  }

  @Test
  void answersOnlyReadsThatAreMeantForIt() throws IOException {
    assertThat(send("GET /", "Host: 127.0.0.1:1"))
        .startsWith("HTTP/1.1 200")
        .contains("default-src 'self'");
    assertThat(send("GET /api/refs", "Host: localhost.example")).startsWith("HTTP/1.1 403");
    assertThat(send("GET /api/refs", "Host: localhost\r\nSec-Fetch-Site: cross-site"))
        .startsWith("HTTP/1.1 403");
    assertThat(send("POST /api/refs", "Host: localhost")).startsWith("HTTP/1.1 405");
    assertThat(send("GET /Console.class", "Host: localhost")).startsWith("HTTP/1.1 404");
  }

  @Test
  void explainsBadQuestions() throws IOException {
    assertThat(ask("tables?ref=mian").get("error").asText()).contains("mian", "main");
    assertThat(ask("rows?ref=main&schema=public&name=orders&sort=1;x").get("error").asText())
        .contains("not a number");
    assertThat(ask("rows?ref=main&schema=public&name=orders%22--").get("error").asText())
        .contains("orders\"");
  }

  @Test
  void sortsAndCountsRows() throws IOException {
    JsonNode sample = ask("rows?ref=v1.0&schema=public&name=orders&sort=-1&limit=2");
    assertThat(sample.get("count").asText()).isEqualTo("120");
    assertThat(sample.findValues("cells").toString())
        .isEqualTo("[[\"120\",\"1\",\"1\",\"2025-03-01\"], [\"119\",\"4\",\"3\",\"2025-03-01\"]]");
  }

  @Test
  void linesUpColumnsThatWereRenamedDroppedOrAdded() throws IOException, SQLException {
    shop.run(
        "ada",
        """
        CREATE BRANCH reshaped FROM v1.0; USE BRANCH reshaped;
        ALTER TABLE products RENAME COLUMN name TO tea; ALTER TABLE products DROP COLUMN origin;
        ALTER TABLE products ADD COLUMN note VARCHAR; UPDATE products SET stock = 1 WHERE id = 1;
        ALTER TABLE products RENAME TO "a.b\"""");
    assertThat(ask("diff?from=v1.0&to=reshaped").at("/0/subject/name").asText()).isEqualTo("a.b");
    JsonNode grid = ask("changes?from=v1.0&to=reshaped&schema=public&name=a.b");
    assertThat(grid.findValuesAsText("name"))
        .containsExactly("id", "tea", "price", "stock", "note", "origin");
    assertThat(grid.findValuesAsText("note")).containsExactly("was name", "added", "dropped");
    assertThat(grid.at("/rows/0/versions/1").toString())
        .contains("\"cells\":[\"1\",\"Sencha\",\"8.50\",\"1\",null,null]", "\"marked\":[3]");
  }

  @Test
  void showsEachColumnOfANewOrReplacedTableOnce() throws IOException, SQLException {
    shop.run(
        "ada",
        """
        CREATE BRANCH remade FROM v1.0; USE BRANCH remade; CREATE TABLE fresh AS SELECT 1 AS a;
        CREATE OR REPLACE TABLE products AS SELECT 'x' AS label, 7 AS id""");
    String changes = "changes?from=v1.0&to=remade&schema=public&name=";
    assertThat(ask(changes + "fresh").findValuesAsText("name")).containsExactly("a");
    assertThat(ask(changes + "products").findValuesAsText("name"))
        .containsExactly("label", "id", "name", "origin", "price", "stock");
  }

  @Test
  void marksWhatEachSideOfAConflictChanged() throws IOException {
    assertThat(ask("merge?from=main&to=discounts").findValuesAsText("status"))
        .containsExactly("CONFLICT");
    assertThat(ask("merge?from=main&to=spring-range")).isEmpty();
    assertThat(ask("conflicts?from=main&to=discounts&schema=public&name=products").get("rows"))
        .map(row -> row.get("kind").asText() + row.findValues("marked"))
        .containsExactlyInAnyOrder("update/update[[], [3], [3]]", "update/delete[[], [3], []]");
  }
}
