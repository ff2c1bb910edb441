package dev.anabranch.sqllogic.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** New York's 10 March 2024 had 23 hours. The answers are PostgreSQL's. */
class DaylightSavingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          t + INTERVAL '1 day'                    | 2024-03-10 12:00:00-04
          t + INTERVAL '24 hours'                 | 2024-03-10 13:00:00-04
          t + INTERVAL '1 day 24 hours'           | 2024-03-11 12:00:00-04
          t + n * INTERVAL '1' DAY                | 2024-03-11 12:00:00-04
          t + n * INTERVAL '12' HOUR              | 2024-03-10 13:00:00-04
          t - -INTERVAL '86400 seconds'           | 2024-03-10 13:00:00-04
          t + INTERVAL n WEEK                     | 2024-03-23 12:00:00-04
          t + concat(n, ' days')::interval        | 2024-03-11 12:00:00-04
          t + concat(n * 12, ' hours')::interval  | 2024-03-10 13:00:00-04
          (SELECT max(g) FROM generate_series(t, t + INTERVAL '2 days', '1 day') g) | 2024-03-11 12:00:00-04
          """)
  void daysMoveTheCalendarAndHoursElapse(String value, String expected) throws SQLException {
    try (QueryFixture database =
        new QueryFixture(
            DriverManager.getConnection("jdbc:anabranch:mem:?time_zone=America/New_York"))) {
      assertThat(
              database.rows(
                  "SELECT "
                      + value
                      + " FROM (VALUES (TIMESTAMPTZ '2024-03-09 12:00', 2)) v (t, n)"))
          .containsExactly(expected);
    }
  }
}
