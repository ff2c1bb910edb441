package dev.anabranch.sqllogic.loading;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A new database on the {@code mysqld} of the PATH. */
public final class Mysql implements AutoCloseable {
  private static final AtomicInteger COUNT = new AtomicInteger();
  private static Server shared;

  final String name = "shop" + COUNT.incrementAndGet();
  final Server server;
  Database root;

  /** On the server that all tests share. */
  public Mysql() throws Exception {
    this(shared());
  }

  Mysql(Server server) throws Exception {
    this.server = server;
    try (Database first = asRoot(server.port, "")) {
      first.run("CREATE DATABASE " + name);
    }
    root = connect();
  }

  private static synchronized Server shared() throws Exception {
    if (shared == null) {
      shared = newServer();
    }
    return shared;
  }

  static Server newServer() throws Exception {
    Server made = new Server("mysql");
    made.prepare(command(made, "--initialize-insecure"));
    try (Database root = made.start(command(made), () -> asRoot(made.port, ""))) {
      root.run(
          "CREATE USER loader IDENTIFIED BY '" + Server.PASSWORD + "'",
          "GRANT SELECT, RELOAD, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO loader");
    }
    return made;
  }

  /** Only for a server of the test's own. */
  void restartWith(String... options) throws Exception {
    root.run("SHUTDOWN");
    root.close();
    server.awaitExit();
    root = server.start(command(server, options), this::connect);
  }

  private static List<String> command(Server server, String... options) {
    Stream<String> usual =
        Stream.of(
            "mysqld",
            "--no-defaults",
            "--user=" + System.getProperty("user.name"),
            "--datadir=" + server.folder.resolve("data"),
            "--socket=" + server.folder.resolve("socket"),
            "--bind-address=127.0.0.1",
            "--port=" + server.port,
            "--mysqlx=OFF",
            "--gtid-mode=ON",
            "--enforce-gtid-consistency=ON",
            "--performance-schema=OFF",
            "--default-time-zone=+09:00",
            "--innodb-buffer-pool-size=128M",
            "--innodb-flush-log-at-trx-commit=0",
            "--innodb-doublewrite=OFF",
            "--sync-binlog=0");
    return Stream.concat(usual, Stream.of(options)).toList();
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
