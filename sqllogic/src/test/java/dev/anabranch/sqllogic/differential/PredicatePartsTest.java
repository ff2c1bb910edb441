package dev.anabranch.sqllogic.differential;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * The rows for which a predicate is true, false and null make up the table, and are those for which
 * a select list says so.
 */
class PredicatePartsTest {
  @Test
  void thePartsMakeUpTheWhole() throws Exception {
    Random random = new Random(Long.getLong("seed", 1));
    Forms forms = new Forms(random);
    List<String> types = forms.types();
    int checked = 0;
    try (Connection connection =
            DriverManager.getConnection("jdbc:anabranch:mem:?time_zone=America/New_York");
        Statement statement = connection.createStatement()) {
      for (int id = 0; id < 24; id++) {
        String row =
            "SELECT "
                + id
                + " AS id, "
                + types.stream()
                    .map(type -> forms.value(type) + " AS a_" + type)
                    .collect(joining(", "));
        statement.execute((id == 0 ? "CREATE TABLE t AS " : "INSERT INTO t ") + row);
        if (id % 5 == 0) {
          // Small files, whose statistics prune.
          statement.execute("FLUSH CATALOG");
        }
      }
      for (int round = 0; round < Integer.getInteger("rounds", 400); round++) {
        String test =
            "("
                + forms.fill(
                    forms.pick(forms.formsOf("bool")),
                    2,
                    type -> random.nextBoolean() ? "a_" + type : forms.value(type))
                + ")";
        Answer whole = Answer.of(connection, "SELECT id, CAST(" + test + " AS text) FROM t");
        if (whole.failed()) {
          assertThat(whole.state()).as(test + " " + whole).startsWith("22");
          continue;
        }
        Answer parts =
            Answer.of(
                connection,
                "SELECT id, 'true' FROM t WHERE %1$s UNION ALL SELECT id, 'false' FROM t WHERE NOT %1$s UNION ALL SELECT id, NULL FROM t WHERE %1$s IS NULL"
                    .formatted(test));
        // A filter may evaluate its terms in another order, and so meet an overflow.
        if (!parts.state().startsWith("22")) {
          assertThat(parts).as(test).isEqualTo(whole);
          checked++;
        }
      }
    }
    assertThat(checked).isGreaterThan(150);
  }
}
