package dev.anabranch.sqllogic.frameworks;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.springframework.util.FileSystemUtils;

/** The {@code postgres} of the PATH, on loopback until the JVM ends. It is the oracle. */
public final class PostgresServer {
  private static final boolean ROOT = System.getProperty("user.name").equals("root");
  private static PostgresServer shared;

  private final Path folder = Files.createTempDirectory("postgres");
  private final String password = UUID.randomUUID().toString();
  private final int port;
  private int databases;

  private PostgresServer() throws Exception {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Files.writeString(folder.resolve("password"), password);
    if (ROOT) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    run(
        "initdb -D data -U shop -A scram-sha-256 --pwfile=password -E UTF8 --no-locale --no-sync"
            .split(" "));
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    run(
        "pg_ctl",
        "start",
        "-D",
        "data",
        "-l",
        "log",
        "-o",
        "-F -h 127.0.0.1 -p " + port + " -k " + folder);
  }

  /** The URL of a new, empty database. */
  public static synchronized String newDatabase() throws Exception {
    if (shared == null) {
      shared = new PostgresServer();
    }
    String name = "shop" + ++shared.databases;
    try (Connection connection = DriverManager.getConnection(shared.url("postgres"));
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE " + name);
    }
    return shared.url(name);
  }

  private String url(String database) {
    return "jdbc:postgresql://127.0.0.1:"
        + port
        + "/"
        + database
        + "?user=shop&password="
        + password;
  }

  private void run(String... words) throws IOException, InterruptedException {
    // PostgreSQL does not run as root.
    List<String> command =
        new ArrayList<>(ROOT ? List.of("runuser", "-u", "nobody", "--") : List.of());
    command.addAll(List.of(words));
    Path output = folder.resolve("output");
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    if (process.waitFor() != 0) {
      throw new IOException(words[0] + " failed: " + Files.readString(output));
    }
  }

  private void stop() {
    try {
      run("pg_ctl", "stop", "-D", "data", "-m", "immediate");
      FileSystemUtils.deleteRecursively(folder);
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException("Cannot stop PostgreSQL in " + folder, e);
    }
  }
}
