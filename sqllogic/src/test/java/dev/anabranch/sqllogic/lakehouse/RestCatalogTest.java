package dev.anabranch.sqllogic.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.anabranch.storage.s3.AwsStandIn;
import dev.anabranch.storage.s3.S3Server;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.credentials.ImmutableCredential;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestCatalogTest extends AttachedCatalogContract {
  private static IcebergRestServer server;

  @BeforeAll
  static void start(@TempDir Path warehouse) throws Exception {
    server = new IcebergRestServer(warehouse.toString());
  }

  @AfterAll
  static void stop() throws Exception {
    server.close();
  }

  @AfterEach
  void reset() {
    server.guard(IcebergRestServer.OPEN);
    server.grant(List.of());
  }

  @Override
  String catalog() {
    return "rest";
  }

  @Override
  String uri() {
    return server.uri();
  }

  private static void fail(HttpServletResponse response, int status, String message)
      throws IOException {
    response.reset();
    response.setStatus(status);
    response
        .getWriter()
        .print(
            "{\"error\": {\"code\": %d, \"type\": \"Error\", \"message\": \"%s\"}}"
                .formatted(status, message));
  }

  private static HttpServletResponse unheard(HttpServletResponse response) {
    return new HttpServletResponseWrapper(response) {
      @Override
      public PrintWriter getWriter() {
        return new PrintWriter(Writer.nullWriter());
      }
    };
  }

  @Test
  void namesMatchAsSpeltAndThenInAnyCase() throws SQLException {
    db.run(
        """
        CREATE SCHEMA rest."%1$s.Inner";
        CREATE TABLE rest."%1$s.inner"."Ab" AS SELECT 1 AS v;
        CREATE TABLE $."Twin" AS SELECT 2 AS v"""
            .formatted(schema));
    assertThat(server.catalog().tableExists(TableIdentifier.of(schema, "Inner", "Ab"))).isTrue();
    assertThat(db.lines("SHOW SCHEMAS IN rest")).contains(schema + ".Inner");
    assertThat(db.value("SELECT v FROM rest.\"%s.INNER\".ab".formatted(schema))).isEqualTo("1");
    server
        .catalog()
        .createTable(
            TableIdentifier.of(schema, "TWIN"),
            new Schema(Types.NestedField.optional(1, "v", Types.IntegerType.get())));
    assertThat(db.lines("SELECT v FROM $.Twin")).containsExactly("2");
    assertThat(db.lines("SELECT v FROM $.TWIN")).isEmpty();
    db.refuses("SELECT v FROM $.twin", "42702", "Twin", "TWIN");
    db.refuses("INSERT INTO $.TWIN SELECT v FROM $.Twin", "42702", "only in case");
  }

  @Test
  void aTableWithATypeThatWeLackHidesNoOthers() throws SQLException {
    server
        .catalog()
        .createTable(
            TableIdentifier.of(schema, "odd"),
            new Schema(Types.NestedField.optional(1, "v", Types.VariantType.get())),
            PartitionSpec.unpartitioned(),
            Map.of("format-version", "3"));
    db.refuses("SELECT * FROM $.odd", "0A000", "variant");
    db.refuses("REGISTER TABLE odd FROM $.odd", "0A000", "variant");
    assertThat(Db.lines(db.connection().getMetaData().getColumns("rest", schema, "%", "%")))
        .hasSize(3);
  }

  @Test
  void anAlterationThatWouldLoseSomethingIsRefused() throws SQLException {
    Types.StructType key =
        Types.StructType.of(Types.NestedField.required(2, "id", Types.IntegerType.get()));
    server
        .catalog()
        .createTable(
            TableIdentifier.of(schema, "keyed"),
            new Schema(List.of(Types.NestedField.required(1, "k", key)), Set.of(2)));
    db.refuses("ALTER TABLE $.keyed ADD COLUMN v INT", "0A000", "identifier field");
    db.run("ALTER TABLE $.t ADD PARTITION FIELD year(dt)");
    db.refuses("ALTER TABLE $.t ADD COLUMN dt_year INT", "42701", "partition field");
  }

  @Test
  void tokensAreSentAndNeverShown() throws SQLException {
    server.guard(
        (request, response, catalog) -> {
          String given = String.valueOf(request.getHeader("Authorization"));
          if (request.getRequestURI().endsWith("/tokens")
              || given.equals("Bearer hush-right")
              || given.contains("sub=ada")) {
            catalog.handle(response);
          } else {
            fail(response, 401, "no such token: " + given);
          }
        });
    for (String setting : List.of("rest.token=hush-right", "rest.credential=ada:hush-secret")) {
      try (Db known = connect(setting)) {
        assertThat(known.value("SELECT count(*) FROM $.t")).isEqualTo("2");
      }
    }
    try (Db stranger = Db.open("mem:?rest.token=hush-wrong&rest.uri=" + uri())) {
      assertThat(stranger.refuses("SHOW SCHEMAS IN rest", "28000", uri()))
          .hasMessageNotContaining("hush");
      assertThat(stranger.connection().getMetaData().getURL())
          .contains(uri())
          .doesNotContain("hush");
    }
    assertThat(
            assertThrows(SQLException.class, () -> connect("rest.uri=http://ada:hush@127.0.0.1"))
                .getMessage())
        .contains("rest.uri")
        .doesNotContain("hush");
  }

  @Test
  void keysThatTheCatalogGrantsOpenItsBucket() throws Exception {
    try (S3Server s3 = new S3Server()) {
      String location = s3.newLocation();
      server.grant(
          List.of(ImmutableCredential.builder().prefix(location).config(s3.properties()).build()));
      try (Db keyless =
          connect(
              "s3.endpoint=" + s3.properties().get("s3.endpoint"),
              "s3.path-style-access=true",
              "client.region=us-east-1",
              "s3.access-key-id=nobody",
              "s3.secret-access-key=wrong")) {
        keyless.run(
            "CREATE TABLE $.far LOCATION '%s' AS SELECT * FROM $.t; DELETE FROM $.far WHERE id = 1"
                .formatted(location));
        assertThat(keyless.lines("SELECT name FROM $.far")).containsExactly("b");
      }
      try (Db owner =
          connect(
              s3.properties().entrySet().stream().map(Object::toString).toArray(String[]::new))) {
        owner.run("REGISTER TABLE far FROM $.far");
        assertThat(owner.lines("SELECT name FROM far")).containsExactly("b");
      }
    }
  }

  @Test
  void encryptionAndAnAclThatTheCatalogHandsOutAreApplied() throws Exception {
    try (AwsStandIn aws = new AwsStandIn()) {
      Map<String, String> granted = aws.properties("granted");
      granted.putAll(Map.of("s3.sse.type", "kms", "s3.sse.key", "alias/k", "s3.acl", "private"));
      server.grant(List.of(ImmutableCredential.builder().prefix("s3").config(granted).build()));
      try (Db own =
          connect(
              aws.properties("own").entrySet().stream()
                  .map(Object::toString)
                  .toArray(String[]::new))) {
        own.run("CREATE TABLE $.far LOCATION 's3://lake/far' AS SELECT * FROM $.t");
      }
      assertThat(aws.takeRequests())
          .filteredOn(request -> request.method().equals("PUT"))
          .isNotEmpty()
          .allSatisfy(
              request ->
                  assertThat(request.headers())
                      .containsEntry("x-amz-server-side-encryption-aws-kms-key-id", "alias/k")
                      .containsEntry("x-amz-acl", "private"));
    }
  }

  @Test
  void aForbiddenNamespaceHidesNoOthers() throws SQLException {
    String closed = schema + "_closed";
    db.run("CREATE SCHEMA rest.%1$s; CREATE TABLE rest.%1$s.u (v INT)".formatted(closed));
    server.guard(
        (request, response, catalog) -> {
          if (request.getRequestURI().contains(closed + "/")
              || closed.equals(request.getParameter("parent"))) {
            fail(response, 403, "not yours");
          } else {
            catalog.handle(response);
          }
        });
    assertThat(db.lines("SHOW SCHEMAS IN rest")).contains(schema, closed);
    assertThat(
            db.lines(
                "SELECT table_name FROM rest.information_schema.tables WHERE table_schema IN ('%s', '%s')"
                    .formatted(schema, closed)))
        .containsExactly("t");
    assertThat(
            Db.lines(db.connection().getMetaData().getColumns("rest", schema + "%", "%", "name")))
        .isNotEmpty();
    db.refuses("SHOW TABLES IN rest." + closed, "42501", "not yours");
    db.refuses("DROP SCHEMA rest." + closed + " CASCADE", "42501", "not yours");
  }

  @ParameterizedTest
  @ValueSource(ints = {409, 500, 504})
  void aCommitWhoseAnswerIsLostCountsOnce(int status) throws SQLException {
    AtomicInteger commits = new AtomicInteger();
    server.guard(
        (request, response, catalog) -> {
          if (request.getMethod().equals("POST")) {
            commits.incrementAndGet();
            catalog.handle(unheard(response));
            fail(response, status, "lost");
          } else {
            catalog.handle(response);
          }
        });
    db.run("UPDATE $.t SET name = name || '+'");
    assertThat(db.lines("SELECT name FROM $.t ORDER BY id")).containsExactly("a+", "b+");
    assertThat(commits).hasValue(1);
  }

  @Test
  void aCommitInDoubtSaysSoAndDeletesNothing() throws Exception {
    AtomicBoolean committed = new AtomicBoolean();
    server.guard(
        (request, response, catalog) -> {
          if (committed.get() || request.getMethod().equals("POST")) {
            committed.set(true);
            catalog.handle(unheard(response));
            fail(response, 500, "lost");
          } else {
            catalog.handle(response);
          }
        });
    db.refuses("INSERT INTO $.t (id) VALUES (3)", "40003", uri());
    reset();
    assertThat(db.value("SELECT sum(id) FROM $.t")).isEqualTo("6");
  }

  @Test
  void aRefusalOrALongRetryAfterEndsTheStatement() throws SQLException {
    server.guard(
        (request, response, catalog) -> {
          if (request.getMethod().equals("POST")) {
            fail(response, 403, "readers may not write");
          } else {
            catalog.handle(response);
          }
        });
    db.refuses("DELETE FROM $.t", "42501", uri(), "readers may not write");
    server.guard(
        (request, response, catalog) -> {
          fail(response, 429, "busy");
          response.setHeader("Retry-After", "3600");
        });
    try (Db hasty = connect("rest.timeout=1")) {
      hasty.refuses("SELECT * FROM $.t", "58030", uri(), "rest.timeout");
    }
  }

  @Test
  void aCatalogThatIsNotAttachedSaysHow() throws SQLException {
    db.refuses("SELECT * FROM hive.db.t", "42704", "hive.uri");
  }
}
