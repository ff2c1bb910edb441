package dev.anabranch.jdbc.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
  private static final String MEMORY = "jdbc:anabranch:mem:";

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private int run(String input, String... arguments) {
    return Main.run(
        arguments,
        new ByteArrayInputStream(input.getBytes(UTF_8)),
        new PrintWriter(out),
        new PrintWriter(err));
  }

  @Test
  void printsEachResult() {
    assertThat(
            run(
                "",
                MEMORY,
                "-c",
                "CREATE TABLE t (name VARCHAR, n INT); INSERT INTO t VALUES ('a;b', 100), (NULL, 2); SELECT * FROM t ORDER BY 1"))
        .isZero();
    assertThat(out.toString().lines())
        .containsExactly(
            "OK", "OK, 2 rows", "name |   n", "-----+----", "a;b  | 100", "NULL |   2", "(2 rows)");
  }

  @Test
  void stopsAtTheFirstErrorAndKeepsWhatCameBefore() {
    assertThat(run("SELECT 'first'; SELECT * FROM missing; SELECT 'last'", MEMORY)).isEqualTo(1);
    assertThat(out.toString()).contains("first").doesNotContain("last");
    assertThat(err.toString()).startsWith("Error 42P01: ").contains("missing").hasLineCount(1);
  }

  @Test
  void readsAScriptAndShowsControlCharactersAsText(@TempDir Path folder) throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("script.sql"), "\uFEFF-- a comment\nSELECT '까치' || chr(27) AS bird;\n");
    assertThat(run("", MEMORY + "?thread=1", "-f", script.toString())).isZero();
    assertThat(out.toString()).contains("까치\\x1b");
    assertThat(err.toString()).startsWith("Warning: ").contains("threads");
  }

  @Test
  void alignsWideCharactersAndAccents() {
    run("VALUES ('까치', 1), ('e\u0301', 2), ('🐦', 3), ('heron', 4)", MEMORY);
    assertThat(out.toString().lines().skip(2).map(line -> line.split("\\|")[0].stripLeading()))
        .satisfies(
            cells -> {
              int padding = cells.get(3).length() - "heron".length();
              assertThat(cells.subList(0, 3))
                  .map(cell -> cell.length() - cell.strip().length() - padding)
                  .containsExactly(1, 4, 3);
            });
  }

  @Test
  void csvTellsNullFromEmptyAndKeepsFormulasText() {
    String sql =
        "CREATE TABLE t (a INT); SELECT '=1+1' AS f, -5 AS n, '' AS e, NULL AS z, 'a,\"b' AS q";
    run(sql, MEMORY, "--format", "csv");
    run(sql, MEMORY, "--format", "raw-csv");
    assertThat(out.toString().lines())
        .containsExactly(
            "f,n,e,z,q", "'=1+1,-5,\"\",,\"a,\"\"b\"", "f,n,e,z,q", "=1+1,-5,\"\",,\"a,\"\"b\"");
    assertThat(err.toString().lines()).containsExactly("OK", "OK");
  }

  @Test
  void jsonKeepsTypesAndRepeatedNames() {
    run(
        """
        CREATE TABLE t (n DECIMAL(5,2), s STRUCT<d DATE, l ARRAY<BOOLEAN>>, m MAP<INT, DOUBLE>);
        SELECT * FROM t;
        INSERT INTO t VALUES (1.5, ROW(DATE '2024-01-02', ARRAY[true, NULL]), MAP[1, CAST('NaN' AS DOUBLE)]),
          (NULL, NULL, NULL);
        SELECT *, 'a"b' AS n FROM t ORDER BY 1""",
        MEMORY,
        "--format",
        "JSON");
    assertThat(out.toString())
        .isEqualTo(
            """
            []
            [
            {"n":1.50,"s":{"d":"2024-01-02","l":[true,null]},"m":{"1":"NaN"},"n_2":"a\\"b"},
            {"n":null,"s":null,"m":null,"n_2":"a\\"b"}
            ]
            """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"=1", "+1", "-1", "@a", " =1", "\ta", "\ra", "\na", "＝1", " ＋1", "－1", "＠a"})
  void csvGuardsAFormulaAsAnExportDoes(String formula, @TempDir Path folder) throws IOException {
    // The comma makes both put the text in quotes.
    String query = "SELECT '%s,' AS \"=a,\"".formatted(formula);
    Path file = folder.resolve("out.csv");
    String export = "COPY INTO '%s' FROM (%s) FILE_FORMAT = (SPREADSHEET_SAFE = TRUE)";
    assertThat(run(export.formatted(file, query), MEMORY)).isZero();
    out.getBuffer().setLength(0);
    run(query, MEMORY, "--format", "csv");
    assertThat(out.toString()).isEqualToNormalizingNewlines("\"'=a,\"\n\"'" + formula + ",\"\n");
    assertThat("\ufeff" + out).isEqualToNormalizingNewlines(Files.readString(file));
  }

  @ParameterizedTest
  @CsvSource({"raw-csv, out.csv", "json, out.json"})
  void printsWhatAnExportWrites(String format, String name, @TempDir Path folder)
      throws IOException {
    String query =
        """
        SELECT n, -n / 7.0 AS d, CAST(n AS DOUBLE) / 3 AS f, n % 2 = 0 AS b, DATE '2024-01-02' AS "day",
          '' AS e, NULLIF(n, 2) AS z, 'a,"' || n AS q
        FROM generate_series(1, 5000) AS t(n) ORDER BY n""";
    Path file = folder.resolve(name);
    assertThat(run("COPY INTO '" + file + "' FROM (" + query + ")", MEMORY)).isZero();
    out.getBuffer().setLength(0);
    run(query, MEMORY, "--format", format);
    assertThat(out.toString()).isEqualToNormalizingNewlines(Files.readString(file));
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "csv", "json"})
  void stopsWhenNobodyReadsTheOutput(String format) {
    PrintWriter closed = new PrintWriter(out);
    closed.close();
    String[] arguments = {
      MEMORY, "--format", format, "-c", "SELECT * FROM generate_series(1, 1000000000000)"
    };
    assertThat(Main.run(arguments, System.in, closed, new PrintWriter(err))).isEqualTo(1);
    assertThat(err.toString()).contains("output was closed");
  }

  @Test
  void warnsOfAnUncommittedTransaction() {
    assertThat(run("BEGIN; CREATE TABLE t (a INT)", MEMORY)).isZero();
    assertThat(err.toString()).contains("rolled back");
  }

  @Test
  void explainsWrongUse() {
    assertThat(run("", MEMORY, "-f", "missing.sql")).isEqualTo(1);
    assertThat(run("", "jdbc:other:x", "-c", "SELECT 1")).isEqualTo(1);
    assertThat(run("", MEMORY, "-c", "SELECT 1", "-f", "x")).isEqualTo(2);
    assertThat(err.toString())
        .contains(
            "missing.sql: there is no such file", "must start with jdbc:anabranch:", "Usage:");
  }

  @Test
  void runsADumpWithItsRowsAndGoesOnAfterErrors() {
    String dump =
        """
      --
      -- PostgreSQL database dump
      --
      \\restrict key
      CREATE FUNCTION f() RETURNS int AS $$ SELECT 1;
      \\not a command
      $$ LANGUAGE sql;
      CREATE TABLE t (id int, s text);
      COPY public.t (id, s) FROM stdin;
      1\ta;\\tb\\303\\251
      2\t\\N
      \\.
      COPY t FROM stdin;
      3\tfine
      x\tDROP TABLE t;
      \\.
      SELECT id, replace(s, chr(9), '+') AS s FROM t ORDER BY id;
      """;
    assertThat(run(dump, MEMORY, "--format", "csv")).isEqualTo(1);
    assertThat(out.toString().lines()).containsExactly("id,s", "1,a;+bé", "2,");
    assertThat(err.toString().lines().filter(line -> line.contains("Error")))
        .satisfiesExactly(
            first -> assertThat(first).startsWith("Line 7: Error 0A000: CREATE FUNCTION f"),
            second -> assertThat(second).startsWith("Line 13: Error 22"));
  }

  @Test
  void rowsThatAreCutShortAreNotLoaded(@TempDir Path folder) {
    String url = "jdbc:anabranch:" + folder;
    assertThat(run("CREATE TABLE t (n INT);\nCOPY t FROM stdin;\n1\n2\n", url)).isEqualTo(1);
    assertThat(err.toString()).contains("cut short");
    assertThat(run("SELECT 'rows: ' || count(*) FROM t", url)).isZero();
    assertThat(out.toString()).contains("rows: 0");
  }
}
