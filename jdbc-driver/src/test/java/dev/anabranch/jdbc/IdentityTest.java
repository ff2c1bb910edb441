package dev.anabranch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Identity values are reserved ahead, which a lone writer must not notice. */
class IdentityTest {
  @TempDir Path folder;
  private String lake;

  @BeforeEach
  void create() throws SQLException {
    lake = folder.resolve("lake").toString();
    try (Connection connection = connect(lake);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE t (id BIGSERIAL, v INT)");
    }
  }

  private static Connection connect(String location) throws SQLException {
    return DriverManager.getConnection("jdbc:anabranch:" + location);
  }

  private static List<String> insert(Connection connection, int rows) throws SQLException {
    String sql = "INSERT INTO t (v) VALUES (0)" + ", (0)".repeat(rows - 1) + " RETURNING id";
    try (Statement statement = connection.createStatement()) {
      return Database.rows(statement.executeQuery(sql));
    }
  }

  private static List<String> insertAt(String location) throws SQLException {
    try (Connection connection = connect(location)) {
      return insert(connection, 1);
    }
  }

  /** Uses 1 and 2, and leaves more reserved. */
  private static void reserveAhead(Connection connection) throws SQLException {
    insert(connection, 1);
    insert(connection, 1);
  }

  private String copyOfFolder() throws IOException {
    Path copy = folder.resolve("copy");
    try (Stream<Path> all = Files.walk(Path.of(lake))) {
      for (Path path : all.toList()) {
        Files.copy(path, copy.resolve(Path.of(lake).relativize(path)));
      }
    }
    return copy.toString();
  }

  @Test
  void loneWriterSeesNoGapAcrossConnectionsReopeningAndCopies() throws Exception {
    List<String> ids = new ArrayList<>();
    Random random = new Random(1);
    for (int opening = 0; opening < 3; opening++) {
      try (Connection first = connect(lake);
          Connection second = connect(lake)) {
        for (int i = 0; i < 6; i++) {
          ids.addAll(
              insert(random.nextBoolean() ? first : second, 1 + random.nextInt(i * i * 4 + 1)));
        }
      }
    }
    ids.addAll(insertAt(copyOfFolder()));
    assertThat(ids).isEqualTo(IntStream.rangeClosed(1, ids.size()).mapToObj(i -> "" + i).toList());
  }

  @Test
  void sandboxGoesOnFromAnOpenOriginal() throws SQLException {
    try (Connection original = connect(lake)) {
      reserveAhead(original);
      assertThat(insertAt(lake + "?sandbox=a")).containsExactly("3");
      assertThat(insert(original, 2)).containsExactly("3", "4");
      try (Connection sandbox = connect(lake + "?sandbox=a");
          Statement statement = sandbox.createStatement()) {
        assertThat(insert(sandbox, 100)).startsWith("4").endsWith("103").doesNotHaveDuplicates();
        statement.execute("SHUTDOWN");
      }
    }
  }

  @Test
  void twoDatabasesNeverShareAValue() throws SQLException {
    // Other restrictions make another database, which is as another process is.
    String[] locations = {lake, lake + "?external_access=false"};
    Connection[] writers = {connect(locations[0]), connect(locations[1])};
    List<String> ids = new ArrayList<>();
    Random random = new Random(2);
    for (int step = 0; step < 40; step++) {
      int writer = random.nextInt(2);
      ids.addAll(insert(writers[writer], 1 + random.nextInt(20)));
      if (random.nextInt(5) == 0) {
        writers[writer].close();
        writers[writer] = connect(locations[writer]);
      }
    }
    writers[0].close();
    writers[1].close();
    assertThat(ids).doesNotHaveDuplicates();
  }

  @Test
  void statementsOfATransactionRarelyReachTheLog() throws Exception {
    try (Connection connection = connect(lake)) {
      connection.setAutoCommit(false);
      long before = logFiles();
      for (int i = 0; i < 40; i++) {
        insert(connection, 1);
      }
      assertThat(logFiles() - before).isBetween(1L, 4L);
    }
  }

  private long logFiles() throws IOException {
    try (Stream<Path> all = Files.walk(Path.of(lake, "log"))) {
      return all.filter(Files::isRegularFile).count();
    }
  }
}
