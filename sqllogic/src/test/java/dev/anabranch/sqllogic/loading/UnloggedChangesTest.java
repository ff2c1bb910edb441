package dev.anabranch.sqllogic.loading;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Options of the server that keep changes out of its binary log. Each takes a restart. */
@Tag("servers")
class UnloggedChangesTest {
  private static final String SYNC = "SYNC TABLE t FROM src MODE INCREMENTAL DEDUPED CDC";
  private static Server server;

  private Mysql mysql;
  private Database lake;

  @BeforeAll
  static void start() throws Exception {
    server = Mysql.newServer();
  }

  @AfterAll
  static void stop() {
    server.end();
  }

  @BeforeEach
  void connect() throws Exception {
    mysql = new Mysql(server);
    lake = Database.open(Database.newWarehouse(), mysql.properties());
    mysql.run("CREATE TABLE t (id INT PRIMARY KEY, boss INT)", "INSERT INTO t VALUES (1, NULL)");
  }

  @AfterEach
  void disconnect() throws SQLException {
    lake.close();
    mysql.close();
  }

  private void assertFollowed(int id) throws SQLException {
    lake.run(SYNC + " RESET");
    mysql.run("INSERT INTO t VALUES (" + id + ", NULL)");
    assertThat(lake.count(SYNC)).isOne();
  }

  @Test
  void theDatabaseMustBeAmongThoseThatAreLogged() throws Exception {
    mysql.restartWith("--binlog-do-db=other", "--binlog-do-db=" + mysql.name);
    mysql.run("INSERT INTO t VALUES (2, NULL)", "FLUSH BINARY LOGS");
    assertFollowed(3);

    mysql.restartWith("--binlog-do-db=other," + mysql.name);
    mysql.run("INSERT INTO t VALUES (4, NULL)");
    lake.refuses(SYNC, "0A000", "If that is one option");

    mysql.restartWith("--binlog-do-db=" + mysql.name + "0");
    lake.refuses(SYNC, "0A000", "--binlog-do-db", "RESET");

    mysql.restartWith("--binlog-ignore-db=other", "--binlog-ignore-db=" + mysql.name);
    lake.refuses(SYNC + " RESET", "0A000", "--binlog-ignore-db");
  }

  @Test
  void aReplicaMustLogWhatItApplies() throws Exception {
    mysql.restartWith(
        "--log-replica-updates=OFF", "--skip-replica-start", "--binlog-ignore-db=other");
    assertFollowed(2);
    mysql.run(
        "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = " + server.port);
    try {
      lake.refuses(SYNC, "0A000", "log_replica_updates");
    } finally {
      mysql.run("RESET REPLICA ALL");
    }
  }

  @Test
  void aCascadeThatInnodbCarriesOutIsRefused() throws Exception {
    String key = "ALTER TABLE t ADD CONSTRAINT k FOREIGN KEY (boss) REFERENCES t (id)";
    mysql.restartWith("--loose-innodb-native-foreign-keys=ON");
    mysql.run(key);
    assertFollowed(2);
    mysql.run("ALTER TABLE t DROP FOREIGN KEY k", key + " ON DELETE SET NULL");
    lake.refuses(SYNC, "0A000", "cascading", "FULL OVERWRITE");
    mysql.run("ALTER TABLE t DROP FOREIGN KEY k");
    lake.refuses(SYNC, "58S02", "cascading", "RESET");
  }
}
