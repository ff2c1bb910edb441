package dev.anabranch.sqllogic.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.sqllogic.interop.Spark;
import dev.anabranch.storage.hdfs.HdfsServer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.LockComponentBuilder;
import org.apache.hadoop.hive.metastore.LockRequestBuilder;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
class HiveCatalogTest extends AttachedCatalogContract {
  private static HiveServer server;

  @BeforeAll
  static void start(@TempDir Path home) throws Exception {
    server = new HiveServer(home);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Override
  String catalog() {
    return "hive";
  }

  @Override
  String uri() {
    return server.uri();
  }

  @Test
  void sparkReadsOurTableOnHdfsAndWeReadItsChanges(@TempDir Path disks) throws Exception {
    Spark spark = Spark.shared();
    spark.catalog("metastore", Map.of("type", "hive", "uri", uri()));
    String table = "metastore." + schema + ".events";
    try (HdfsServer hdfs = new HdfsServer(disks);
        Db cluster = connect("hadoop.fs.defaultFS=" + hdfs.address())) {
      cluster.run(
          """
          CREATE TABLE $.events (id BIGINT, amount DECIMAL(9, 2), dt DATE) PARTITIONED BY (dt)
            STORED AS ICEBERG LOCATION 'hdfs:///data/events';
          INSERT INTO $.events VALUES (1, 1.5, DATE '2024-01-01'), (2, 2.5, DATE '2024-01-01'), (3, NULL, NULL);
          DELETE FROM $.events WHERE id = 2""");
      assertThat(spark.lines("SELECT * FROM " + table + " ORDER BY id"))
          .containsExactly("1|1.50|2024-01-01", "3|NULL|NULL");
      spark.run("UPDATE " + table + " SET amount = 7 WHERE id = 3");
      cluster.run("REGISTER TABLE events FROM $.events; INSERT INTO $.events (id) VALUES (4)");
      assertThat(cluster.lines("SELECT id, amount FROM events ORDER BY id"))
          .containsExactly("1|1.50", "3|7.00");
      assertThat(spark.lines("SELECT sum(id), sum(amount) FROM " + table))
          .containsExactly("8|8.50");
      assertThat(cluster.lines("SELECT file_path FROM TABLE(table_files('$.events'))"))
          .allMatch(path -> path.startsWith(hdfs.address() + "/data/events/"));
    }
  }

  @Test
  void aTableThatIsNotIcebergsIsRefusedByName() throws Exception {
    try (HiveMetaStoreClient client = server.client()) {
      Table plain = client.getTable(schema, "t");
      plain.setTableName("plain");
      plain.setParameters(new HashMap<>(Map.of("EXTERNAL", "TRUE")));
      client.createTable(plain);
    }
    for (String sql :
        List.of("SELECT * FROM $.plain", "DROP TABLE $.plain", "CREATE TABLE $.plain (v INT)")) {
      db.refuses(sql, "42809", schema + ".plain", uri());
    }
    assertThat(db.lines("SHOW TABLES IN $")).containsExactly(schema + "|t");
    db.refuses("DROP SCHEMA $ CASCADE", "0A000");
  }

  @Test
  void aTypeInLowerCaseIsListed() throws Exception {
    try (HiveMetaStoreClient client = server.client()) {
      for (String type : List.of("iceberg", "Iceberg", "delta")) {
        Table copy = client.getTable(schema, "t");
        copy.setTableName(type.equals("Iceberg") ? "mixed" : type);
        copy.putToParameters("table_type", type);
        client.createTable(copy);
      }
    }
    assertThat(db.lines("SHOW TABLES IN $"))
        .containsExactly(schema + "|iceberg", schema + "|mixed", schema + "|t");
    assertThat(db.value("SELECT count(*) FROM $.iceberg")).isEqualTo("2");
  }

  @Test
  void anotherEnginesLockIsRespected() throws Exception {
    try (HiveMetaStoreClient client = server.client();
        Db hasty =
            connect(
                "hadoop.iceberg.hive.lock-timeout-ms=200",
                "hadoop.iceberg.hive.lock-check-max-wait-ms=100")) {
      LockComponentBuilder table =
          new LockComponentBuilder()
              .setDbName(schema)
              .setTableName("t")
              .setExclusive()
              .setOperationType(DataOperationType.NO_TXN);
      long lock =
          client
              .lock(
                  new LockRequestBuilder("test")
                      .setUser("test")
                      .addLockComponent(table.build())
                      .build())
              .getLockid();
      hasty.refuses("DELETE FROM $.t", "58030", uri(), "lock");
      hasty.refuses("ALTER TABLE $.t RENAME TO u", "40001", uri(), "lock");
      client.unlock(lock);
      db.run("DELETE FROM $.t WHERE id = 1");
      assertThat(db.lines("SELECT id FROM $.t")).containsExactly("2");
    }
  }
}
