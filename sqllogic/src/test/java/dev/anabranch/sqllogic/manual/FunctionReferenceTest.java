package dev.anabranch.sqllogic.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.function.Family;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Makes the function reference from the registry, and runs its examples. */
class FunctionReferenceTest {
  private static final Path PAGE = Path.of("../docs/functions.md");
  private static final String ROWS = " FROM (VALUES (1, 3), (2, 5), (2, 4), (7, 12)) AS t (x, y)";
  private static final String INTRODUCTION =
      """
      # Functions

      Look up an operator or a function here. Each example runs after `SELECT`:

      ```sql
      SELECT upper('ibis'), DATE '2024-01-31' + INTERVAL '1' MONTH;   -- gives: IBIS, 2024-02-29
      ```

      - A null argument gives null, unless the entry says otherwise.
      - In a form, `?` marks an optional argument and `...` one that repeats. `T`, `K` and `V` stand for any one type.
      - Positions start at 1. JSON arguments may be any text, and regular expressions use Java's syntax.
      - A set-returning function may appear in `FROM`, or once in a select list.
      - `CASE`, `COALESCE`, `CAST` and `TRY_CAST` are in [Queries](queries.md#expressions).

      Examples with `FROM t` read the rows (x, y) = (1, 3), (2, 5), (2, 4), (7, 12). Those of sequences run in order, on a new sequence `s`. `mood` is an enum of `sad` and `ok`.

      <!-- Generated from the registry: mvn test -pl sqllogic -am -Dtest=FunctionReferenceTest -Drewrite -->
      """;

  @Test
  void everyExampleGivesItsResult() throws SQLException {
    List<String> wrong = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:anabranch:mem:?time_zone=UTC")) {
      connection
          .createStatement()
          .execute(
              "CREATE SEQUENCE s; CREATE TABLE orders (id SERIAL); CREATE TYPE mood AS ENUM ('sad', 'ok')");
      for (Declaration function : Functions.all()) {
        String result = run(connection, function.example());
        if (!result.equals(function.exampleResult())) {
          wrong.add(function.example() + " gave " + result + "\n");
        }
      }
    }
    assertThat(wrong).isEmpty();
  }

  @Test
  void thePageIsCurrent() throws IOException {
    String page =
        INTRODUCTION
            + Functions.families().stream().map(FunctionReferenceTest::section).collect(joining());
    if (System.getProperty("rewrite") != null) {
      Files.writeString(PAGE, page);
    }
    assertThat(Files.readString(PAGE)).isEqualToNormalizingNewlines(page);
  }

  private static String run(Connection connection, String example) {
    try (ResultSet rows = connection.createStatement().executeQuery("SELECT " + example)) {
      return rows.next() && rows.getString(1) != null ? rows.getString(1) : "NULL";
    } catch (SQLException e) {
      return e.getMessage();
    }
  }

  private static String section(Family family) {
    return "\n## "
        + family.title()
        + "\n\n| Name | Forms | Meaning | Example |\n|---|---|---|---|\n"
        + family.declarations().stream()
            .filter(function -> !function.doc().isEmpty())
            .map(FunctionReferenceTest::line)
            .collect(joining());
  }

  private static String line(Declaration function) {
    List<String> cells =
        List.of(
            function.names().stream().map(name -> "`" + name + "`").collect(joining(", ")),
            function.overloads().stream()
                .map(form -> "`" + form.text() + "`")
                .collect(joining("<br>")),
            function.doc(),
            "`"
                + function.example().replace(ROWS, " FROM t")
                + "` → `"
                + function.exampleResult()
                + "`");
    return cells.stream()
        .map(cell -> cell.replace("|", "\\|"))
        .collect(joining(" | ", "| ", " |\n"));
  }
}
