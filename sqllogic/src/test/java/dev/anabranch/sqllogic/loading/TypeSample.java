package dev.anabranch.sqllogic.loading;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;

/** A source's type and a literal of it, and the type and text that they must load as. */
record TypeSample(String declared, String literal, String type, String text) {
  /** A sample on each line, with its four parts between bars. */
  static List<TypeSample> parse(String lines) {
    return lines
        .lines()
        .map(line -> line.split(" +\\| +", -1))
        .map(parts -> new TypeSample(parts[0], parts[1], parts[2], parts[3]))
        .toList();
  }

  static String createTable(List<TypeSample> samples) {
    return IntStream.range(0, samples.size())
        .mapToObj(i -> "c" + i + " " + samples.get(i).declared())
        .collect(Collectors.joining(", ", "CREATE TABLE typed (id INT PRIMARY KEY, ", ")"));
  }

  static String insert(int id, List<TypeSample> samples) {
    return samples.stream()
        .map(TypeSample::literal)
        .collect(Collectors.joining(", ", "INSERT INTO typed VALUES (" + id + ", ", ")"));
  }

  /** The row {@code id} must hold the samples, and the next one nulls. */
  static void check(Database lake, int id, List<TypeSample> samples) throws SQLException {
    List<String> types = lake.rows("DESCRIBE typed");
    SoftAssertions softly = new SoftAssertions();
    for (int i = 0; i < samples.size(); i++) {
      TypeSample sample = samples.get(i);
      softly
          .assertThat(types.get(i + 1))
          .as(sample.declared())
          .startsWith("c" + i + " | " + sample.type() + " |");
      softly
          .assertThat(
              lake.rows(
                  "SELECT c%d FROM typed WHERE id IN (%d, %d) ORDER BY id"
                      .formatted(i, id, id + 1)))
          .as(sample.declared())
          .containsExactly(sample.text(), "NULL");
    }
    softly.assertAll();
  }
}
