package dev.anabranch.sqllogic.loading;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class KafkaTest {
  private static Kafka kafka;
  private Database lake;

  @BeforeAll
  static void start() throws Exception {
    kafka = new Kafka();
  }

  @AfterAll
  static void stop() {
    kafka.close();
  }

  @BeforeEach
  void connect() throws SQLException {
    lake = Database.open(Database.newWarehouse(), kafka.properties());
    lake.run("CREATE TABLE t (id INT, tags ARRAY<VARCHAR>)");
  }

  @AfterEach
  void disconnect() throws SQLException {
    lake.close();
  }

  @Test
  @SuppressWarnings("FutureReturnValueIgnored") // The counts show a record that was lost.
  void eachRecordLoadsOnceAndOffsetsRollBackWithTheRows() throws Exception {
    String copy = "COPY INTO t FROM src.shop.clicks";
    kafka.create("shop.clicks", 3);
    for (String codec : List.of("none", "gzip", "snappy", "lz4", "zstd")) {
      try (KafkaProducer<String, String> producer =
          kafka.producer(Map.of("compression.type", codec))) {
        for (int id = 0; id < 1000; id++) {
          producer.send(
              new ProducerRecord<>(
                  "shop.clicks",
                  id % 2,
                  null,
                  "{\"ID\": " + id + ", \"tags\": [\"" + codec + "\"]}"));
        }
      }
    }
    assertThat(lake.rows(copy))
        .containsExactly(
            "src.shop.clicks/0 | LOADED | 2500 | 2500 | 0 | NULL",
            "src.shop.clicks/1 | LOADED | 2500 | 2500 | 0 | NULL",
            "src.shop.clicks/2 | SKIPPED | 0 | 0 | 0 | NULL");
    String head = lake.head();
    assertThat(lake.count(copy)).isZero();
    assertThat(lake.head()).isEqualTo(head);

    kafka.send("shop.clicks", "{\"id\": -1}", null);
    assertThat(lake.count(copy)).isOne();
    lake.run("ALTER BRANCH main ASSIGN REF main~1", copy);
    assertThat(lake.value("SELECT count(*), count(DISTINCT tags[1] || id) FROM t"))
        .isEqualTo("5001 | 5000");
    assertThat(lake.rows("SELECT mark FROM sys.loads")).containsExactly("2502", "2500");
  }

  @Test
  void aBadRecordNamesItsOffset() throws Exception {
    kafka.create("bad", 1);
    kafka.send("bad", "{\"id\": 1}", "{\"id\": \"x\"}", "not json", "", "{\"id\": 2}");
    lake.refuses("COPY INTO t FROM src.bad", "22", "src.bad/0, offset 1, column id", "'x'");
    assertThat(lake.value("COPY INTO t FROM src.bad ON_ERROR = CONTINUE"))
        .startsWith("src.bad/0 | PARTIALLY_LOADED | 5 | 2 | 3 |");
    assertThat(lake.rows("COPY INTO t FROM src.bad VALIDATION_MODE = RETURN_ALL_ERRORS"))
        .hasSize(3)
        .element(1)
        .asString()
        .startsWith("src.bad/0 | 2 |")
        .endsWith("| not json");
    assertThat(lake.value("SELECT count(*) FROM t")).isEqualTo("2");
    lake.refuses("COPY INTO t FROM src.nothing", "42704", "no topic 'nothing'");
  }

  @Test
  void onlyCommittedTransactionsLoad() throws Exception {
    kafka.create("paid", 1);
    try (KafkaProducer<String, String> producer =
        kafka.producer(Map.of("transactional.id", "till"))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("paid", "{\"id\": 1}")).get();
      assertThat(lake.count("COPY INTO t FROM src.paid")).isZero();
      producer.abortTransaction();
      for (int id = 2; id <= 3; id++) {
        // A transaction begins only once the markers of the one before are written.
        producer.beginTransaction();
        producer.send(new ProducerRecord<>("paid", "{\"id\": " + id + "}")).get();
        if (id == 2) {
          producer.commitTransaction();
        }
      }
      lake.run("COPY INTO t FROM src.paid");
      producer.abortTransaction();
    }
    assertThat(lake.rows("SELECT id FROM t")).containsExactly("2");
  }

  @Test
  void lostRecordsAreAnErrorUntilForced() throws Exception {
    kafka.create("brief", 1);
    kafka.send("brief", "{\"id\": 1}");
    lake.run("COPY INTO t FROM src.brief");
    kafka.send("brief", "{\"id\": 2}", "{\"id\": 3}");
    kafka
        .admin
        .deleteRecords(Map.of(new TopicPartition("brief", 0), RecordsToDelete.beforeOffset(2)))
        .all()
        .get();
    lake.refuses("COPY INTO t FROM src.brief", "58S02", "up to offset 1", "from 2 to 3", "FORCE");
    lake.run("COPY INTO t FROM src.brief FORCE = TRUE", "COPY INTO t FROM src.brief");
    assertThat(lake.rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "3");
  }

  @Test
  void aWrongPasswordIsNotShown() throws SQLException {
    Map<String, String> properties = kafka.properties();
    properties.put("source.src.password", "hush-hush");
    try (Database wrong = Database.open(Database.newWarehouse(), properties)) {
      wrong.run("CREATE TABLE t (id INT)");
      assertThat(wrong.refuses("COPY INTO t FROM src.any", "28000", "'src'"))
          .doesNotContain("hush");
    }
  }
}
