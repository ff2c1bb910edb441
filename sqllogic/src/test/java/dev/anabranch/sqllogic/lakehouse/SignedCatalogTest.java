package dev.anabranch.sqllogic.lakehouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.s3.AwsStandIn;
import dev.anabranch.storage.s3.AwsStandIn.Reply;
import dev.anabranch.storage.s3.SignedRequest;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Glue and S3 Tables, through a stand-in that verifies each signature. */
@Tag("servers")
class SignedCatalogTest {
  @TempDir Path folder;

  private AwsStandIn aws;
  private GlueStandIn glue;

  @BeforeEach
  void start() throws Exception {
    aws = new AwsStandIn();
    glue = new GlueStandIn(folder.toString());
    aws.answer(glue::answer);
  }

  @AfterEach
  void stop() throws Exception {
    aws.close();
    glue.close();
  }

  private Db connect(String... more) throws SQLException {
    Map<String, String> properties = new HashMap<>();
    properties.put("rest.uri", "http://127.0.0.1:" + aws.port() + "/iceberg");
    properties.put("rest.writable", "true");
    properties.put("rest.warehouse", "arn:aws:s3tables:eu-west-1:1:bucket/lake");
    properties.put("client.region", "eu-west-1");
    properties.put("s3.access-key-id", "ada");
    properties.put("s3.secret-access-key", SignedRequest.secretOf("ada"));
    for (String pair : more) {
      properties.put(pair.split("=")[0], pair.split("=")[1]);
    }
    return Db.open("mem:", properties);
  }

  @Test
  void tablesAreCreatedChangedAndListedWithinTheServersLimits() throws SQLException {
    glue.catalog
        .catalog()
        .createNamespace(Namespace.of("placed"), Map.of("location", folder + "/mine/"));
    try (Db db = connect("rest.sigv4-enabled=true", "rest.signing-name=s3tables")) {
      db.run(
          """
          CREATE SCHEMA rest."Sales";
          CREATE TABLE rest.sales."Orders" (id INT PRIMARY KEY, "größe" VARCHAR, dt DATE) PARTITIONED BY (dt);
          CREATE TABLE rest.placed.t (id INT);
          INSERT INTO rest.sales.orders VALUES (1, 'a', NULL), (2, 'b', DATE '2024-01-01');
          DELETE FROM rest.sales.orders WHERE id = 1""");
      assertThat(db.lines("SELECT * FROM rest.\"SALES\".orders")).containsExactly("2|b|2024-01-01");
      assertThat(db.lines("SHOW SCHEMAS IN rest")).containsExactly("placed", "sales");
      db.refuses("INSERT INTO rest.sales.orders (id) VALUES (2)", "23505");
      db.refuses("CREATE TABLE rest.sales.copy AS SELECT 1 AS v", "0A000", "then insert");
      assertThat(db.lines("SHOW TABLES IN rest.sales")).containsExactly("sales|orders");
    }
    assertThat(glue.catalog.catalog().loadTable(TableIdentifier.of("placed", "t")).location())
        .isEqualTo(folder + "/mine/t");
    assertThat(aws.takeRequests())
        .anyMatch(request -> new String(request.body(), UTF_8).contains("größe"))
        .extracting(request -> request.signer() + " " + request.region() + " " + request.service())
        .containsOnly("ada eu-west-1 s3tables");
  }

  @Test
  void aCatalogsOwnKeysAndRegionWinAndItsTokenIsKept() throws SQLException {
    try (Db db =
        connect(
            "rest.auth.type=sigv4",
            "rest.signing-region=us-west-2",
            "rest.token=hush-bearer",
            "rest.access-key-id=bo",
            "rest.secret-access-key=hush-bo",
            "rest.session-token=hush-session")) {
      assertThat(db.lines("SHOW SCHEMAS IN rest")).isEmpty();
      assertThat(db.connection().getMetaData().getURL()).doesNotContain("hush");
    }
    assertThat(aws.takeRequests())
        .allMatch(
            request -> request.headers().get("original-authorization").equals("Bearer hush-bearer"))
        .allMatch(request -> request.headers().get("x-amz-security-token").equals("hush-session"))
        .extracting(request -> request.signer() + " " + request.region() + " " + request.service())
        .containsOnly("bo us-west-2 execute-api");
  }

  @Test
  void aRefusalIsQuotedWithoutSecrets() throws SQLException {
    try (Db unsigned = connect();
        Db wrong = connect("rest.sigv4-enabled=true", "s3.secret-access-key=hush-other");
        Db half =
            connect(
                "rest.sigv4-enabled=true",
                "rest.access-key-id=bo",
                "s3.endpoint=http://127.0.0.1:" + aws.port());
        Db echoed = connect("rest.sigv4-enabled=true")) {
      unsigned.refuses("SHOW SCHEMAS IN rest", "42501", "Missing Authentication Token");
      wrong.refuses("SHOW SCHEMAS IN rest", "42501", "SignatureDoesNotMatch");
      half.refuses("SHOW SCHEMAS IN rest", "28000", "rest.secret-access-key");
      aws.answer(
          request ->
              Optional.of(
                  Reply.of(403, "{\"message\": \"Expected x-amz-security-token:hush\\nhost\"}")));
      assertThat(echoed.refuses("SHOW SCHEMAS IN rest", "42501", "Expected"))
          .satisfies(
              failure -> assertThat(Throwables.getStackTrace(failure)).doesNotContain("hush"));
    }
  }
}
