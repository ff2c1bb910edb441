package dev.anabranch.sqllogic.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the {@code sql} blocks of each page, in order, on an empty warehouse, after the page's
 * script in {@code resources/manual} if it has one. A comment after a statement's semicolon may say
 * what it {@code gives: 1, a; 2, b} or how it {@code fails: 23505}. A block marked {@code sql
 * external} names a file or a server, and is only parsed. A block marked {@code csv inbox/name} is
 * a file for the page's statements.
 */
class SqlExamplesTest {
  private static final String URL = "jdbc:anabranch:mem:?external_access=false&time_zone=UTC";
  private static final Path SET_UPS = Path.of("src/test/resources/manual");
  private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```sql( external)? *$(.*?)^ *```");
  private static final Pattern FILE = Pattern.compile("(?ms)^```csv inbox/(\\S+)\\R(.*?)^```");
  private static final Pattern STATEMENT =
      Pattern.compile("(?s)\\s*(\\S.*?)(?:; *(?:-- *([^\\r\\n]*))?(?:\\R|\\z)|\\z)");
  private static final Pattern PROMISE = Pattern.compile("(gives|fails): (.*)");

  static Stream<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
      return Stream.concat(Stream.of(Path.of("../README.md")), docs)
          .filter(page -> page.toString().endsWith(".md"))
          .sorted()
          .toList()
          .stream();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void theExamplesRun(Path page, @TempDir Path inbox) throws IOException, SQLException {
    String text = Files.readString(page);
    List<MatchResult> files = FILE.matcher(text).results().toList();
    for (MatchResult file : files) {
      Files.writeString(inbox.resolve(file.group(1)), file.group(2));
    }
    String url = files.isEmpty() ? URL : URL.replace("external_access=false&", "");
    Path setUp = SET_UPS.resolve(page.getFileName().toString().replace(".md", ".sql"));
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      if (Files.exists(setUp)) {
        statement.execute(Files.readString(setUp));
      }
      for (MatchResult block :
          BLOCK.matcher(text.replace("'inbox/", "'" + inbox + "/")).results().toList()) {
        if (block.group(1) == null) {
          STATEMENT.matcher(block.group(2)).results().forEach(sql -> check(page, statement, sql));
        } else {
          assertThat(failureOf(() -> connection.prepareStatement(block.group(2)).close()))
              .as("%s: %s", page, block.group(2))
              .isNull();
        }
      }
    }
  }

  @Test
  void theTourGivesWhatItSays() throws IOException, SQLException {
    Path tour = Path.of("../examples/tour.sql");
    String script = Files.readString(tour).replaceAll("(?m)^--.*", "");
    try (Connection connection = DriverManager.getConnection(URL);
        Statement statement = connection.createStatement()) {
      STATEMENT.matcher(script).results().forEach(sql -> check(tour, statement, sql));
    }
  }

  private static void check(Path page, Statement statement, MatchResult example) {
    List<String> rows = new ArrayList<>();
    Throwable failure = failureOf(() -> read(statement, example.group(1), rows));
    String where = page + ": " + example.group(1);
    Matcher promise = PROMISE.matcher(String.valueOf(example.group(2)).strip());
    if (promise.matches() && promise.group(1).equals("fails")) {
      assertThat(failure).as(where).hasFieldOrPropertyWithValue("SQLState", promise.group(2));
      return;
    }
    assertThat(failure).as(where).isNull();
    if (promise.matches()) {
      assertThat(String.join("; ", rows)).as(where).isEqualTo(promise.group(2));
    }
  }

  private static Throwable failureOf(ThrowingCallable call) {
    return catchThrowableOfType(SQLException.class, call);
  }

  private static void read(Statement statement, String sql, List<String> rows) throws SQLException {
    if (statement.execute(sql)) {
      for (ResultSet result = statement.getResultSet(); result.next(); ) {
        StringJoiner row = new StringJoiner(", ");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row.toString());
      }
    }
  }
}
