package dev.anabranch.sqllogic.loading;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Any table that is exported loads back equal. {@code -Dseeds=n} tries more tables. */
class RoundTripTest {
  private static final int SEEDS = Integer.getInteger("seeds", 60);
  private static final List<String> CSV_OPTIONS =
      List.of("", "", "HEADER = FALSE", "FIELD_DELIMITER = ';'");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"csv, csv", "tsv.gz, csv", "json, json", "jsonl, json", "parquet, parquet"})
  void byCopyAndByFunction(String extension, String format) throws SQLException {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(31L * seed + extension.hashCode());
      RandomTable table = RandomTable.of(random);
      String option = format.equals("csv") ? RandomTable.pick(CSV_OPTIONS, random) : "";
      String url = Database.newWarehouse().replace("UTC", "America/New_York");
      try (Database lake = Database.open(url, Map.of())) {
        check(lake, table, folder.resolve(seed + "." + extension), format, option);
      } catch (SQLException | AssertionError e) {
        throw new AssertionError("Seed %d, %s: %s".formatted(seed, option, table), e);
      }
    }
  }

  private static void check(
      Database lake, RandomTable table, Path file, String format, String option)
      throws SQLException {
    boolean headerless = option.startsWith("HEADER");
    String options = " FILE_FORMAT = (" + option + ")";
    lake.run(
        "CREATE TABLE a (%s)".formatted(table.definition()),
        "CREATE TABLE b (%s)".formatted(table.definition()),
        "INSERT INTO a VALUES " + String.join(", ", table.rows()),
        "COPY INTO '%s' FROM (SELECT * FROM a)%s".formatted(file, options),
        "COPY INTO b FROM '%s'%s".formatted(file, options));
    List<RandomTable.Column> all = table.columns();
    assertThat(values(lake, all, "b")).isEqualTo(values(lake, all, "a"));

    String call = "read_%s('%s'%s".formatted(format, file, option.isEmpty() ? "" : ", " + option);
    String declared = "%s, columns => %s)".formatted(call, RandomTable.literal(table.definition()));
    assertThat(values(lake, all, declared)).isEqualTo(values(lake, all, "a"));

    // Text has no types: a nested value is found as its JSON, or as a struct of its keys.
    List<RandomTable.Column> found =
        all.stream().filter(column -> format.equals("parquet") || !column.nested()).toList();
    String names = String.join(", ", all.stream().map(RandomTable.Column::name).toList());
    String inferred = call + ")" + (headerless ? " AS f (" + names + ")" : "");
    assertThat(values(lake, found, inferred)).isEqualTo(values(lake, found, "a"));
  }

  /** The rows in their order, each value with a mark that tells it from null. */
  private static List<String> values(Database lake, List<RandomTable.Column> columns, String from)
      throws SQLException {
    return lake.rows(
        columns.stream()
            .map(
                column ->
                    ", %1$s IS NULL, CAST(%1$s AS %2$s)".formatted(column.name(), column.type()))
            .collect(Collectors.joining("", "SELECT 1", " FROM " + from)));
  }
}
