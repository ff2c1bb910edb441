package dev.anabranch.sqllogic.loading;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A new database on the {@code mysqld} of the PATH, which all tests share. */
public final class Mysql implements AutoCloseable {
  private static final AtomicInteger COUNT = new AtomicInteger();
  private static Server server;

  final String name = "shop" + COUNT.incrementAndGet();
  final Database root;

  public Mysql() throws Exception {
    try (Database first = asRoot(server().port, "")) {
      first.run("CREATE DATABASE " + name);
    }
    root = connect();
  }

  private static synchronized Server server() throws Exception {
    if (server == null) {
      Server made = new Server("mysql");
      List<String> command =
          List.of(
              "mysqld",
              "--no-defaults",
              "--user=" + System.getProperty("user.name"),
              "--datadir=" + made.folder.resolve("data"),
              "--socket=" + made.folder.resolve("socket"),
              "--bind-address=127.0.0.1",
              "--port=" + made.port,
              "--mysqlx=OFF",
              "--gtid-mode=ON",
              "--enforce-gtid-consistency=ON",
              "--performance-schema=OFF",
              "--default-time-zone=+09:00",
              "--innodb-flush-log-at-trx-commit=0",
              "--innodb-doublewrite=OFF",
              "--sync-binlog=0");
      made.prepare(Stream.concat(command.stream(), Stream.of("--initialize-insecure")).toList());
      try (Database root = made.start(command, () -> asRoot(made.port, ""))) {
        root.run(
            "CREATE USER loader IDENTIFIED BY '" + Server.PASSWORD + "'",
            "GRANT SELECT, RELOAD, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO loader");
      }
      server = made;
    }
    return server;
  }

  private static Database asRoot(int port, String database) throws SQLException {
    return Database.open("jdbc:mysql://127.0.0.1:" + port + "/" + database, Map.of("user", "root"));
  }

  public void run(String... statements) throws SQLException {
    root.run(statements);
  }

  Database connect() throws SQLException {
    return asRoot(server.port, name);
  }

  /** This database as the source {@code src}, for a user who may only read. */
  public Map<String, String> properties() {
    return new HashMap<>(
        Map.of(
            "source.src.url",
            "jdbc:mysql://127.0.0.1:" + server.port + "/" + name,
            "source.src.user",
            "loader",
            "source.src.password",
            Server.PASSWORD));
  }

  @Override
  public void close() throws SQLException {
    root.close();
  }
}
