package dev.anabranch.jdbc.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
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
          .write(
              (request + " HTTP/1.1\r\n" + headers + "\r\nConnection: close\r\n\r\n")
                  .getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private static JsonNode ask(String question) throws IOException {
    String reply = send("GET /api/" + question, "Host: localhost");
    return new ObjectMapper().readTree(reply.split("\r\n\r\n", 2)[1]);
  }

  /** The rows of the object at this place in a diff. */
  private static JsonNode changes(String span, int object) throws IOException {
    return ask(
        "changes?" + span + "&id=" + ask("diff?" + span).get(object).at("/subject/id").asText());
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
    assertThat(ask("rows?ref=main&schema=public&name=orders&limit=1;x").get("error").asText())
        .contains("not a number");
    assertThat(ask("rows?ref=main&schema=public&name=orders%22--").get("error").asText())
        .contains("orders\"");
  }

  @Test
  void sortsAndCountsRows() throws IOException {
    JsonNode sample =
        ask("rows?ref=v1.0&schema=public&name=orders&sort=id&descending=true&limit=2");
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
    JsonNode grid = changes("from=v1.0&to=reshaped", 0);
    assertThat(grid.get("columns").findValuesAsText("name"))
        .containsExactly("id", "tea", "price", "stock", "note", "origin");
    assertThat(grid.findValuesAsText("note")).containsExactly("was name", "added", "dropped");
    assertThat(grid.at("/rows/0/versions/1").toString())
        .contains("\"cells\":[\"1\",\"Sencha\",\"8.50\",\"1\",null,\"\"]", "\"marked\":[3]");
  }

  @Test
  void showsEachColumnOfANewOrReplacedTableOnce() throws IOException, SQLException {
    shop.run(
        "ada",
        """
        CREATE BRANCH remade FROM v1.0; USE BRANCH remade; CREATE TABLE fresh AS SELECT 1 AS a;
        CREATE OR REPLACE TABLE products AS SELECT 'x' AS label, 7 AS id""");
    assertThat(changes("from=v1.0&to=remade", 0).get("columns").findValuesAsText("name"))
        .containsExactly("a");
    assertThat(changes("from=v1.0&to=remade", 1).get("columns").findValuesAsText("name"))
        .containsExactly("label", "id", "name", "origin", "price", "stock");
  }

  @Test
  void showsADroppedTableWhoseNameAnotherHasTaken() throws IOException, SQLException {
    shop.run(
        "ada",
        "CREATE BRANCH taken FROM v1.0; USE BRANCH taken; DROP TABLE products; ALTER TABLE orders RENAME TO products");
    assertThat(changes("from=v1.0&to=taken", 0).findValuesAsText("kind"))
        .hasSize(5)
        .containsOnly("removed");
    assertThat(changes("from=v1.0&to=taken", 1).get("rows")).isEmpty();
  }

  @Test
  void marksOnlyTheValuesThatDifferInARetypedColumn() throws IOException, SQLException {
    shop.run(
        "ada",
        "CREATE BRANCH finer FROM v1.0; USE BRANCH finer; ALTER TABLE products ALTER price TYPE DECIMAL(9,4); UPDATE products SET stock = 1 WHERE id = 1");
    JsonNode grid = changes("from=v1.0&to=finer", 0);
    assertThat(grid.get("rows").toString()).contains("8.50\"", "8.5000");
    assertThat(grid.get("rows").findValues("marked"))
        .map(JsonNode::toString)
        .containsExactly("[4]", "[4]");
  }

  /** Against either base alone, the branch's undoing of the other base's edit would not show. */
  @Test
  void comparesWithAllBasesAfterCrissCrossMerges() throws IOException, SQLException {
    shop.run(
        "ada",
        """
        CREATE BRANCH east FROM v1.0; CREATE BRANCH west FROM v1.0;
        UPDATE products AT BRANCH east SET stock = 1 WHERE id = 1; UPDATE products AT BRANCH west SET stock = 2 WHERE id = 2;
        MERGE BRANCH east INTO west; MERGE BRANCH west~1 INTO east;
        UPDATE products AT BRANCH west SET stock = CASE id WHEN 1 THEN 120 ELSE 340 END WHERE id < 3""");
    assertThat(ask("distance?from=east&to=west").get("bases")).hasSize(2);
    assertThat(changes("from=east&to=west&sinceBase=true", 0).findValues("cells"))
        .map(cells -> cells.get(4).asText())
        .containsExactly("1", "120", "2", "340");
  }

  @Test
  void blamesNoCellThatARuleSettles() throws IOException, SQLException {
    shop.run(
        "ada",
        """
        CREATE BRANCH north FROM v1.0; ALTER TABLE products AT BRANCH north ALTER stock SET MERGE SUM; CREATE BRANCH south FROM north;
        UPDATE products AT BRANCH north SET stock = 1, price = 1 WHERE id = 1; UPDATE products AT BRANCH south SET stock = 2, price = 2 WHERE id = 1;
        INSERT INTO products AT BRANCH north (id, name) VALUES (9, 'a'); INSERT INTO products AT BRANCH south (id, name) VALUES (9, 'b')""");
    assertThat(ask("conflicts?from=north&to=south&schema=public&name=products").get("rows"))
        .map(
            row ->
                row.get("kind").asText() + row.findValues("marked") + row.findValues("conflicting"))
        .containsExactly(
            "insert/insert[[1], [1]][[1], [1]]", "update/update[[], [3,4], [3,4]][[], [3], [3]]");
  }

  @Test
  void tracesARowByAKeyOfAnyType() throws IOException, SQLException {
    shop.run(
        "ada",
        """
        CREATE BRANCH keys FROM v1.0; USE BRANCH keys; CREATE TYPE mood AS ENUM ('sad');
        CREATE TABLE k (s VARCHAR(9), "a b" BIGINT, d DECIMAL(5,2), t TIMESTAMPTZ, day DATE, u UUID, b VARBINARY, m mood, f BOOLEAN, n INT,
          PRIMARY KEY (s, "a b", d, t, day, u, b, m, f));
        INSERT INTO k SELECT '', id, 1.5, now(), current_date, gen_random_uuid(), X'00ff', 'sad', true, 1 FROM products;
        UPDATE k SET n = 2; ALTER TABLE k RENAME COLUMN s TO "from_s\"""");
    String table = "?ref=keys&schema=public&name=k";
    String key =
        ask("rows" + table).at("/grid/rows/0/key").properties().stream()
            .map(
                part ->
                    "&key."
                        + URLEncoder.encode(part.getKey(), UTF_8)
                        + "="
                        + URLEncoder.encode(part.getValue().asText(), UTF_8))
            .collect(joining());
    JsonNode trail = ask("trail" + table + key);
    assertThat(trail.findValuesAsText("kind"))
        .as(trail.toString())
        .containsExactly("modified", "added");
    assertThat(trail.at("/steps/0/row").findValues("cells"))
        .map(cells -> cells.get(9).asText())
        .containsExactly("1", "2");
  }

  @Test
  void givesNoVerdictOnABranchThatHasMovedSinceThePageNamedIt() throws IOException {
    assertThat(ask("merge?into=main&from=main&to=spring-range").get("outcome").asText())
        .isEqualTo("ALREADY_MERGED");
    assertThat(ask("merge?into=main&from=main~1&to=discounts").get("error").asText())
        .contains("main");
  }
}
