package dev.anabranch.sqllogic.loading;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No value of a file changes on its way, whether its type is declared or inferred. */
class FileValuesTest extends FilesFixture {
  private static final int PAST_THE_SAMPLE = 20_001;

  @Test
  void aParquetColumnWithAnEmptyNameIsRead() throws Exception {
    Path path = folder.resolve("a.parquet");
    try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckdb.createStatement()) {
      statement.execute("COPY (SELECT 1 AS zzzz, 2 AS _) TO '%s'".formatted(path));
    }
    // In the footer, a name follows its length. The footer's own length is near the file's end.
    byte[] named = Files.readAllBytes(path);
    byte[] bytes = new String(named, ISO_8859_1).replace("\4zzzz", "\0").getBytes(ISO_8859_1);
    ByteBuffer end = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    end.putInt(bytes.length - 8, end.getInt(bytes.length - 8) - named.length + bytes.length);
    Files.write(path, bytes);
    assertThat(bytes.length).isLessThan(named.length);
    try (Connection ours = DriverManager.getConnection("jdbc:anabranch:mem:");
        Statement statement = ours.createStatement();
        ResultSet rows = statement.executeQuery("SELECT * FROM read_parquet('" + path + "')")) {
      assertThat(rows.next()).isTrue();
      assertThat(List.of(rows.getInt(1), rows.getInt("_"))).containsExactly(1, 2);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 / -2                                     | BIGINT                   | 1 / -2
          1 / 2.50 / 1e-3                            | DOUBLE                   | 1.0 / 2.5 / 0.001
          0.30000000000000004 / NaN                  | DOUBLE                   | 0.30000000000000004 / NaN
          1.000000000000000056e-01                   | DOUBLE                   | 0.1
          71234000000000909.37 / 0.1                 | DECIMAL(38,2)            | 71234000000000909.37 / 0.10
          9007199254740993 / 0.5                     | DECIMAL(38,1)            | 9007199254740993.0 / 0.5
          12E3 / 45                                  | VARCHAR                  | 12E3 / 45
          99999999999999999999 / 1                   | VARCHAR                  | 99999999999999999999 / 1
          1.5 / 1e-400                               | VARCHAR                  | 1.5 / 1e-400
          2024-03-01-12                              | VARCHAR                  | 2024-03-01-12
          2024-03-01 10:00:00.1234567                | VARCHAR                  | 2024-03-01 10:00:00.1234567
          2024-03-01 10:00 / 2024-03-01T10:00+09:00  | TIMESTAMP WITH TIME ZONE | 2024-03-01 10:00:00+00 / 2024-03-01 01:00:00+00
          10:00:00+09:00                             | VARCHAR                  | 10:00:00+09:00
          02.03.2025 / 14.03.2025                    | DATE                     | 2025-03-02 / 2025-03-14
          02/03/2025 / 04/03/2025                    | VARCHAR                  | 02/03/2025 / 04/03/2025
          14/03/2025 / 03/14/2025                    | VARCHAR                  | 14/03/2025 / 03/14/2025
          """)
  void anInferredTypeKeepsEveryValue(String values, String type, String read) throws Exception {
    lake.run(
        "CREATE TABLE t AS SELECT * FROM read_csv(%s)"
            .formatted(file("a.csv", "v\n" + values.replace(" / ", "\n"))));
    assertThat(lake.value("SHOW CREATE TABLE t")).contains("v " + type);
    assertThat(lake.rows("SELECT * FROM t")).containsExactly(read.split(" / "));
  }

  @ParameterizedTest
  @CsvSource({
    "412, 007",
    "412, +49",
    "412, 1.5",
    "1.5, 12E3",
    "1.5, 00.5",
    "1.5, 71234000000000909.37",
    "71234000000000909.37, 0.001",
    "true, yes",
    "2024-03-01, 2024-03-01 00:00+09",
    "2024-03-01 10:00, 2024-03-01 10:00+09:00",
    "10:00, 2024-03-01 10:00",
    "2024-03-01, 02/03/2025"
  })
  void aCsvValuePastTheSampleIsNotChangedToFit(String usual, String late) throws Exception {
    String path =
        file("a.csv", "id,v\n" + ("1," + usual + "\n").repeat(PAST_THE_SAMPLE) + "2," + late);
    String query = "SELECT v FROM read_csv(%s%s) WHERE id = 2";
    lake.refuses(query.formatted(path, ""), "22", "line 20003, column v", "TYPES => 'v VARCHAR'");
    assertThat(lake.rows(query.formatted(path, ", types => 'v VARCHAR'"))).containsExactly(late);
    assertThat(lake.value("SELECT max(id) FROM read_csv(" + path + ")")).isEqualTo("2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          412          | "007"
          412          | 1.5
          true         | 1
          1.5          | 71234000000000909.37
          {"a":1}      | {"a":1,"b":2}
          [{"a":[1]}]  | [{"a":[""]}]
          """)
  void aJsonValuePastTheSampleIsNotChangedToFit(String usual, String late) throws Exception {
    String record = "{\"id\":%d,\"v\":%s}\n";
    String path =
        file(
            "a.jsonl",
            record.formatted(1, usual).repeat(PAST_THE_SAMPLE) + record.formatted(2, late));
    String query = "SELECT v FROM read_json(%s%s) WHERE id = 2";
    lake.refuses(query.formatted(path, ""), "22", "line 20002, column v", "TYPES");
    assertThat(lake.value(query.formatted(path, ", types => 'v VARCHAR'")))
        .isIn(late, late.replace("\"", ""));
  }

  @Test
  void jsonNumbersKeepTheirDigits() throws Exception {
    String path =
        file("a.json", "[{\"a\":71234000000000909.37,\"b\":9007199254740993},{\"a\":1,\"b\":0.5}]");
    assertThat(lake.rows("SELECT * FROM read_json(" + path + ")"))
        .containsExactly("71234000000000909.37 | 9007199254740993.0", "1.00 | 0.5");
  }

  @Test
  void anOffsetBecomesTheConnectionsTime() throws Exception {
    assertThat(
            loaded("seen TIMESTAMP", file("a.jsonl", "{\"seen\":\"2025-03-01T10:00:00+09:00\"}")))
        .containsExactly("2025-03-01 01:00:00");
    String form = " FILE_FORMAT = (TIMESTAMP_FORMAT = 'DD/MM/YYYY HH24:MI TZH:TZM')";
    assertThat(loaded("seen TIMESTAMP", file("a.csv", "seen\n01/03/2025 10:00 +09:00\n") + form))
        .containsExactly("2025-03-01 01:00:00");
    lake.run("CREATE TABLE clock (seen TIME)");
    lake.refuses("COPY INTO clock FROM " + file("b.csv", "seen\n10:00+09:00\n"), "22007", "offset");
  }

  @Test
  void theWholeColumnShowsTheOrderOfDayAndMonth() throws Exception {
    String path =
        file(
            "a.csv",
            "a,b\n"
                + "02/03/2025,02/03/2025\n".repeat(PAST_THE_SAMPLE)
                + "14/03/2025,03/14/2025\n");
    assertThat(loaded("a DATE, b TIMESTAMP", path).stream().distinct())
        .containsExactlyInAnyOrder(
            "2025-03-02 | 2025-02-03 00:00:00", "2025-03-14 | 2025-03-14 00:00:00");
    assertThat(lake.value("SELECT min(a), min(b) FROM read_csv(" + path + ")"))
        .isEqualTo("2025-03-02 | 2025-02-03");
    assertThat(loaded("a DATE", file("same.csv", "a\n03/03/2025\n"))).containsExactly("2025-03-03");
    lake.refuses(
        "COPY INTO t FROM " + file("open.csv", "a\n02/03/2025\n31/02/2025\n"),
        "22007",
        "DATE_FORMAT = 'DD/MM/YYYY'");
    String mixed = file("mixed.csv", "a\n14/03/2025\n02/03/2025\n03/14/2025\n");
    assertThat(lake.value("COPY INTO t FROM " + mixed + " ON_ERROR = CONTINUE"))
        .contains("LOAD_FAILED", "day first and dates with the month first");
  }

  @ParameterizedTest
  @ValueSource(strings = {"MM/DD/YYYY", "YYYY-MM-DD", "YYYYMMDD", "DD Mon YYYY"})
  void aNumberIsNoDateOfAnyForm(String form) throws Exception {
    String path = file("a.csv", "day\n45352\n");
    lake.run("CREATE TABLE t (day DATE)");
    lake.refuses(
        "COPY INTO t FROM %s FILE_FORMAT = (DATE_FORMAT = '%s')".formatted(path, form),
        "22",
        "line 2",
        "45352");
    assertThat(
            lake.rows(
                "SELECT day + 1 FROM read_csv(%s, date_format => '%s')".formatted(path, form)))
        .containsExactly("45353");
  }

  @Test
  void whatIsLeftOutOrLeftEmptyIsNamed() throws Exception {
    String parquet = "'" + folder.resolve("a.parquet") + "'";
    String json =
        file("a.jsonl", "{\"nests\":[{\"eggs\":3,\"site\":{\"tree\":1,\"height\":2}}],\"more\":1}");
    lake.run(
        "COPY INTO %s FROM (SELECT * FROM read_json(%s))".formatted(parquet, json),
        "CREATE TABLE t (nests ARRAY<STRUCT<eggs INT, site STRUCT<tree INT>>>, note VARCHAR, kind INT DEFAULT 1)");
    for (String path : List.of(json, parquet)) {
      assertThat(lake.warnings("COPY INTO t FROM " + path))
          .satisfiesExactly(
              warning -> assertThat(warning).contains("no column for more, nests.site.height,"),
              warning -> assertThat(warning).contains("a column for note of"));
    }
    assertThat(lake.warnings("COPY INTO t FROM " + json)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "parquet"})
  void roundingIsNamed(String extension) throws Exception {
    String path = "'" + folder.resolve("a." + extension) + "'";
    lake.run(
        "COPY INTO %s FROM (SELECT 1.500 AS exact, 1.005 AS cut, 0.1e0 AS x, 9007199254740993 AS y)"
            .formatted(path),
        "CREATE TABLE t (exact DECIMAL(4,2), cut DECIMAL(4,2), x REAL, y DOUBLE)");
    assertThat(lake.warnings("COPY INTO t FROM " + path))
        .satisfiesExactly(
            warning -> assertThat(warning).contains("1.005", "column cut"),
            warning -> assertThat(warning).contains("9007199254740993", "column y"));
    assertThat(lake.rows("SELECT * FROM t"))
        .singleElement()
        .asString()
        .startsWith("1.50 | 1.01 | 0.1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\n", " \r\n"})
  void jsonObjectsFollowOneAnotherInAnyLayout(String between) throws Exception {
    String records =
        "{\"n\":1,\"s\":\"}{\\\"\"}"
            + between
            + "{\n\"n\":\n2, \"l\": [\n{\"n\":9},\n{\"n\":9}\n]\n}"
            + between;
    for (String name : List.of("a.json", "a.jsonl")) {
      assertThat(
              lake.value(
                  "SELECT count(*), sum(n) FROM read_json(%s)"
                      .formatted(file(name, records.repeat(8000)))))
          .isEqualTo("16000 | 24000");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"n\":x}",
        "{\"n\":1,\"n\":1}",
        "{\"n\":\"x}",
        "{\"n\":1e99999999999}",
        "{\"s\":\"\\ud800x\"}"
      })
  void aBadJsonRecordCostsNoOther(String bad) throws Exception {
    for (String between : List.of("", "\n ")) {
      String path =
          file("a.json", String.join(between, "{\"n\":1}", bad, "{\"n\":2}", "{\"n\":3.0E0}"));
      assertThat(loaded("n INT, s VARCHAR", path + " ON_ERROR = CONTINUE"))
          .containsExactly("1 | NULL", "2 | NULL", "3 | NULL");
    }
  }

  @Test
  void oddInputIsNoInternalError() throws Exception {
    assertThat(lake.rows("SELECT * FROM read_json(%s)".formatted(file("a.json", "{\"\":1}"))))
        .containsExactly("1");
    assertThat(loaded("n DECIMAL(9,2)", file("a.csv", "n\n\u20282\n"))).containsExactly("2.00");
    lake.refuses(
        "SELECT * FROM read_json(%s)".formatted(file("b.json", "[{\"n\":1e99999999999}]")),
        "22",
        "line 1");
    lake.refuses(
        "SELECT * FROM read_csv(%s, date_format => '%%d/%%m')".formatted(file("b.csv", "n\n1\n")),
        "22023",
        "%d");
  }

  @Test
  void eachRejectedRowCanBeSeen() throws Exception {
    file("in/a.csv", "n,s\n1,a\n" + "x,\"b,c\"\n".repeat(150) + "2\n");
    file(
        "in/b.jsonl",
        "{\"n\":1}\n{\"n\":\n{\"n\":2}\n{\n  \"n\": ?,\n  \"l\": [\n    {\"n\":9}\n  ]\n}\n{\"n\":3}\nend");
    String copy = "COPY INTO t FROM '" + folder + "/in/'";
    lake.run("CREATE TABLE t (n INT, s VARCHAR)");
    List<String> rejected = lake.rows(copy + " VALIDATION_MODE = RETURN_ALL_ERRORS");
    assertThat(rejected).hasSize(154);
    assertThat(rejected.get(1)).contains("a.csv | 4 | n | 22018 | ").endsWith("| x,\"b,c\"");
    assertThat(rejected.get(151)).contains("b.jsonl | 2 | NULL | 22032").endsWith("| {\"n\":");
    assertThat(rejected.get(153)).contains("b.jsonl | 11 |").endsWith("| end");

    List<String> warnings = lake.warnings(copy + " ON_ERROR = CONTINUE");
    assertThat(warnings).hasSize(101).last().asString().contains("54 more", "RETURN_ALL_ERRORS");
    assertThat(warnings.get(99)).contains("a.csv, line 102, column n");
    assertThat(lake.rows("SELECT n FROM t ORDER BY n")).containsExactly("1", "1", "2", "3");
    assertThat(lake.rows(copy + " VALIDATION_MODE = RETURN_ALL_ERRORS")).isEqualTo(rejected);
  }
}
