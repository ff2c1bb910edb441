package dev.anabranch.sqllogic.latency;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A new JVM with no flags, and one driver's jar on its class path, up to its first row. */
final class FirstRow {
  private FirstRow() {}

  static void race(Arena arena, Path jar, int runs) throws Exception {
    Path duckdb = home(Class.forName("org.duckdb.DuckDBDriver"));
    arena.race(
        "A new JVM to its first row",
        1,
        2 * runs + 1,
        (round, watch) -> launch(jar, "jdbc:anabranch:mem:", watch),
        (round, watch) -> launch(duckdb, "jdbc:duckdb:", watch));
  }

  private static String launch(Path jar, String url, Arena.Stopwatch watch) throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                jar + File.pathSeparator + home(Program.class),
                Program.class.getName(),
                url)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String row = process.inputReader(UTF_8).readLine();
    watch.stop();
    Arena.check("The exit status with " + jar, process.waitFor(), 0);
    return row;
  }

  private static Path home(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  /** What the new JVM runs. */
  public static final class Program {
    private Program() {}

    public static void main(String[] arguments) throws SQLException {
      try (Connection connection = DriverManager.getConnection(arguments[0]);
          Statement statement = connection.createStatement()) {
        statement.execute("CREATE TABLE t (id INT, name VARCHAR)");
        statement.execute("INSERT INTO t VALUES (1, 'one')");
        try (ResultSet rows = statement.executeQuery("SELECT name FROM t WHERE id = 1")) {
          rows.next();
          System.out.println(rows.getString(1));
        }
      }
    }
  }
}
