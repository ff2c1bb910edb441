package dev.anabranch.sqllogic.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.sqllogic.loading.Postgres;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Every form, with edge values, gives PostgreSQL's answer or fails where it does. {@code -Dseed}
 * and {@code -Drounds} search further.
 */
@Tag("servers")
class ExpressionsOnPostgresTest {
  private static final Set<String> NUMBERS = Set.of("decimal", "float4", "float8");

  @Test
  void answersAreTheSame() throws Exception {
    Forms forms = new Forms(new Random(Long.getLong("seed", 1)));
    List<String> differences = new ArrayList<>();
    int answered = 0;
    try (Postgres server = new Postgres();
        Connection theirs = server.connect();
        Connection ours = DriverManager.getConnection("jdbc:anabranch:mem:")) {
      for (Connection connection : List.of(theirs, ours)) {
        assertThat(Answer.of(connection, "SET TIME ZONE 'America/New_York'").failed()).isFalse();
      }
      for (String type : forms.types()) {
        for (String form : forms.formsOf(type)) {
          for (int round = 0; round < Integer.getInteger("rounds", 20); round++) {
            String sql = "SELECT CAST(" + forms.fill(form, 0, forms::value) + " AS text)";
            Answer expected = Answer.of(theirs, sql);
            Answer actual = Answer.of(ours, sql);
            answered += expected.failed() ? 0 : 1;
            if (!agree(type, expected, actual)) {
              differences.add(sql + " gave " + actual + ", not " + expected + "\n");
              break;
            }
          }
        }
      }
    }
    assertThat(String.join("", differences)).isEmpty();
    assertThat(answered).isGreaterThan(1000);
  }

  private static boolean agree(String type, Answer expected, Answer actual) {
    if (expected.failed() || actual.failed()) {
      return expected.state().startsWith("22") && actual.state().startsWith("22");
    }
    String theirs = expected.rows().get(0).get(0);
    String ours = actual.rows().get(0).get(0);
    if (theirs.equals(ours)
        || !NUMBERS.contains(type)
        || theirs.equals("null")
        || ours.equals("null")) {
      return theirs.equals(ours);
    }
    // A quotient has fewer places here, and a float other digits.
    double wanted = Double.parseDouble(theirs);
    double slack =
        switch (type) {
          case "decimal" -> 1e-6;
          case "float4" -> Math.abs(wanted) * 1e-6;
          default -> Math.abs(wanted) * 1e-13;
        };
    return Math.abs(wanted - Double.parseDouble(ours)) <= slack;
  }
}
