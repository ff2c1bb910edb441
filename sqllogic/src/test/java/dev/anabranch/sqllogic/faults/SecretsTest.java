package dev.anabranch.sqllogic.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.sqllogic.faults.MockS3.Answer;
import dev.anabranch.storage.object.MemoryStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.junit.jupiter.api.Test;

/** A program in a JVM of its own prints all that it can get at, and no secret is among it. */
class SecretsTest {
  private static final String SECRET = "hunter2hunter2";
  private static final List<String> SECRET_PROPERTIES =
      List.of(
          "password",
          "s3.secret-access-key",
          "s3.session-token",
          "s3.secret-acess-key",
          "hadoop.fs.s3a.secret.key",
          "source.shop.password");

  @Test
  void noSecretIsStoredOrPrinted() throws IOException, InterruptedException {
    MemoryStore objects = new MemoryStore();
    try (MockS3 s3 = new MockS3(objects);
        MockS3 refusing = new MockS3(new MemoryStore())) {
      refusing.meddle((request, proper) -> Answer.error(403, "SignatureDoesNotMatch"));
      Process program =
          Jvm.command(List.of(), Talker.class.getName(), url(s3), url(refusing))
              .redirectErrorStream(true)
              .start();
      String printed = new String(program.getInputStream().readAllBytes(), UTF_8);
      assertThat(program.waitFor()).as(printed).isZero();
      assertThat(printed)
          .contains("s3://lake", "SignatureDoesNotMatch", "s3.secret-acess-key", "All is sound")
          .doesNotContain(SECRET);
    }
    for (Map.Entry<String, byte[]> file : Image.of(objects).files().entrySet()) {
      assertThat(file.getKey() + textOf(file.getKey(), file.getValue())).doesNotContain(SECRET);
    }
  }

  private static String url(MockS3 s3) {
    Map<String, String> properties = s3.properties();
    SECRET_PROPERTIES.forEach(name -> properties.put(name, SECRET));
    properties.put("source.shop.url", "jdbc:none://ada:" + SECRET + "@127.0.0.1/shop");
    return properties.entrySet().stream()
        .map(Object::toString)
        .collect(joining("&", "jdbc:anabranch:" + MockS3.LOCATION + "?", ""));
  }

  /** Manifests are compressed, so they are searched record by record too. */
  private static String textOf(String key, byte[] content) throws IOException {
    StringBuilder text = new StringBuilder(new String(content, ISO_8859_1));
    if (key.endsWith(".avro")) {
      try (DataFileStream<Object> records =
          new DataFileStream<>(new ByteArrayInputStream(content), new GenericDatumReader<>())) {
        records.forEach(text::append);
      }
    }
    return text.toString();
  }

  /** Takes a URL that works and one that is refused. */
  static final class Talker {
    private Talker() {}

    public static void main(String[] urls) throws SQLException {
      try (Client client = new Client(urls[0].replace("jdbc:anabranch:", ""), Map.of())) {
        client.runAll(Workload.SET_UP);
        Connection connection = client.connection();
        System.out.println(connection + " " + connection.getMetaData().getURL());
        System.out.println(connection.getClientInfo());
        connection.getWarnings().forEach(Throwable::printStackTrace);
        for (String sql :
            List.of(
                "CHECK CATALOG",
                "SELECT * FROM sys.reflog",
                "SELECT * FROM sys.settings",
                "SELECT * FROM TABLE(table_files('accounts'))",
                "EXPLAIN ANALYZE SELECT * FROM accounts",
                "CREATE PIPE p AS SYNC TABLE t FROM shop.t MODE FULL OVERWRITE",
                "REFRESH PIPE p",
                "SELECT * FROM read_parquet('s3://lake/absent.parquet')")) {
          try {
            System.out.println(client.run(sql));
          } catch (SQLException e) {
            e.printStackTrace(System.out);
          }
        }
      }
      for (DriverPropertyInfo property :
          DriverManager.getDriver(urls[0]).getPropertyInfo(urls[0], new Properties())) {
        System.out.println(property.name + "=" + property.value);
      }
      for (String url :
          List.of(
              urls[1],
              urls[1] + "&threads=many",
              urls[1].replace('?', ';'),
              urls[1].replace("password=", "password"),
              urls[1].replace("password=", "password=%"),
              urls[1].replace("s3://", "s3://ada:" + SECRET + "@"),
              urls[1].replace("s3://", "gs://ada:" + SECRET + "@"),
              urls[1].replace("http://", "ht tp://ada:" + SECRET + "@"))) {
        try {
          DriverManager.getConnection(url).close();
        } catch (SQLException e) {
          e.printStackTrace(System.out);
        }
      }
    }
  }
}
