package dev.anabranch.sqllogic.packaging;

import static dev.anabranch.sqllogic.packaging.Jvm.ALL_JAR;
import static dev.anabranch.sqllogic.packaging.Jvm.JAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.jdbc.shell.Main;
import dev.anabranch.sqllogic.loading.Kafka;
import dev.anabranch.sqllogic.loading.Mysql;
import dev.anabranch.sqllogic.packaging.Jvm.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Debezium and Kafka find their parts by name, so relocation could break them. */
@Tag("servers")
class PackagedLoadingIT {
  private static final List<Class<?>> SHELL = List.of(Main.class, com.mysql.cj.jdbc.Driver.class);

  @TempDir Path folder;

  private static String urlWith(Map<String, String> properties) {
    return properties.entrySet().stream()
        .map(Object::toString)
        .collect(Collectors.joining("&", "jdbc:anabranch:./lake?", ""));
  }

  private static void assertPrints(Outcome outcome, String... lines) {
    assertThat(outcome.err()).isEmpty();
    assertThat(outcome.out()).containsSubsequence(lines);
  }

  @Test
  void theLargeJarCapturesChanges() throws Exception {
    Jvm java = Jvm.own(folder);
    try (Mysql mysql = new Mysql()) {
      String url = urlWith(mysql.properties());
      String sync = "SYNC TABLE t FROM src MODE INCREMENTAL APPEND CDC";
      mysql.run("CREATE TABLE t (id INT PRIMARY KEY, day DATE)");
      assertPrints(java.program(ALL_JAR, SHELL, url, "-c", sync), "public.t");
      mysql.run(
          "ALTER TABLE t ADD COLUMN doc JSON", "INSERT INTO t VALUES (1, '2024-03-01', '[7]')");
      assertPrints(
          java.program(ALL_JAR, SHELL, url, "-c", sync + "; SELECT * FROM t"),
          "2024-03-01",
          "insert",
          "[7]");
    }
  }

  @Test
  void theLargeJarReadsKafkaAndTheSmallOneNamesIt() throws Exception {
    Jvm java = Jvm.own(folder);
    try (Kafka kafka = new Kafka()) {
      kafka.create("clicks", 1);
      for (String codec : List.of("gzip", "snappy", "lz4", "zstd")) {
        try (KafkaProducer<String, String> producer =
            kafka.producer(Map.of("compression.type", codec))) {
          producer.send(new ProducerRecord<>("clicks", "{\"id\": 1}")).get();
        }
      }
      String url = urlWith(kafka.properties());
      assertThat(
              java.shell(
                      JAR,
                      url,
                      "-c",
                      "CREATE TABLE t (id INT); CREATE PIPE p AS COPY INTO t FROM src.clicks; REFRESH PIPE p")
                  .err())
          .contains("anabranch-all.jar");
      assertPrints(java.shell(ALL_JAR, "pipes", url), "p: 4 rows");

      Map<String, String> properties = kafka.properties();
      String login =
          "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"%s\" password=\"%s\";"
              .formatted(
                  properties.remove("source.src.user"),
                  properties.remove("source.src.password").replace("\"", "\\\""));
      properties.put("source.src.option.sasl.mechanism", "PLAIN");
      Files.writeString(folder.resolve("jaas.conf"), "KafkaClient { " + login + " };");
      try (KafkaProducer<String, String> producer = kafka.producer(Map.of())) {
        producer.send(new ProducerRecord<>("clicks", "{\"id\": 2}")).get();
        List<String> withFile = List.of("-Djava.security.auth.login.config=jaas.conf");
        assertPrints(
            java.flagged(withFile, ALL_JAR, Main.class, "pipes", urlWith(properties)), "p: 1 row");
        producer.send(new ProducerRecord<>("clicks", "{\"id\": 3}")).get();
        properties.put("source.src.option.sasl.jaas.config", login);
        assertPrints(java.shell(ALL_JAR, "pipes", urlWith(properties)), "p: 1 row");
      }
    }
  }
}
