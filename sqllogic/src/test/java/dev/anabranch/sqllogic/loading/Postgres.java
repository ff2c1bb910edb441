package dev.anabranch.sqllogic.loading;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A new database on the {@code postgres} of the PATH, which all tests share. */
public final class Postgres implements AutoCloseable {
  private static final AtomicInteger COUNT = new AtomicInteger();
  private static Server server;

  final String name = "shop" + COUNT.incrementAndGet();
  final Database root;

  public Postgres() throws Exception {
    try (Database first = connect(server().port, "postgres")) {
      first.run("CREATE DATABASE " + name);
    }
    root = connect(server.port, name);
  }

  private static synchronized Server server() throws Exception {
    if (server == null) {
      Server made = new Server("postgres");
      Files.writeString(made.folder.resolve("password"), Server.PASSWORD);
      List<String> prefix = List.of();
      if (System.getProperty("user.name").equals("root")) {
        // PostgreSQL does not run as root.
        made.prepare(List.of("chown", "-R", "nobody", "."));
        prefix = List.of("runuser", "-u", "nobody", "--");
      }
      made.prepare(
          command(
              prefix,
              "initdb -D data -U loader -A scram-sha-256 --pwfile=password -E UTF8 --no-locale --no-sync"));
      made.endsBy(command(prefix, "pg_ctl stop -D data -m immediate"));
      made.start(
              command(
                  prefix,
                  "postgres -D data -F -h 127.0.0.1 -p " + made.port + " -k " + made.folder),
              () -> connect(made.port, "postgres"))
          .close();
      server = made;
    }
    return server;
  }

  private static List<String> command(List<String> prefix, String words) {
    return Stream.concat(prefix.stream(), Stream.of(words.split(" "))).toList();
  }

  private static Database connect(int port, String database) throws SQLException {
    return Database.open(
        "jdbc:postgresql://127.0.0.1:" + port + "/" + database,
        Map.of("user", "loader", "password", Server.PASSWORD));
  }

  public Connection connect() throws SQLException {
    return connect(server.port, name).connection();
  }

  /** This database as the source {@code src}. */
  Map<String, String> properties() {
    return new HashMap<>(
        Map.of(
            "source.src.url",
            "jdbc:postgresql://127.0.0.1:" + server.port + "/" + name,
            "source.src.user",
            "loader",
            "source.src.password",
            Server.PASSWORD));
  }

  @Override
  public void close() throws SQLException {
    root.close();
  }

  /** Writes what {@code pg_dump} prints to a file. */
  public void dump(Path file) throws Exception {
    server.prepare(
        List.of(
            "env",
            "PGPASSWORD=" + Server.PASSWORD,
            "pg_dump",
            "-h",
            "127.0.0.1",
            "-p",
            "" + server.port,
            "-U",
            "loader",
            "-f",
            file.toString(),
            name));
  }
}
