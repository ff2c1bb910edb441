package dev.anabranch.jdbc.shell;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.jdbc.console.Shop;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffCommandTest {
  private static Shop shop;

  private String out = "";
  private String err = "";

  @BeforeAll
  static void open(@TempDir Path folder) throws SQLException {
    shop = new Shop(folder.toString()).open();
  }

  private int diff(Shop warehouse, String... arguments) {
    StringWriter printed = new StringWriter();
    StringWriter errors = new StringWriter();
    String[] all =
        Stream.concat(
                Stream.of("diff", "jdbc:anabranch:" + warehouse.location()), Stream.of(arguments))
            .toArray(String[]::new);
    int code =
        Main.run(
            all, InputStream.nullInputStream(), new PrintWriter(printed), new PrintWriter(errors));
    out = printed.toString();
    err = errors.toString();
    return code;
  }

  private int review(String onMain, String onDev) throws SQLException {
    Shop warehouse = new Shop("mem:" + UUID.randomUUID());
    warehouse.run("ada", onMain + "; CREATE BRANCH dev; USE BRANCH dev; " + onDev);
    return diff(warehouse, "main", "dev", "--format", "markdown");
  }

  private static Map<Path, Long> files() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of(shop.location()))) {
      return files.collect(toMap(file -> file, file -> file.toFile().lastModified()));
    }
  }

  @Test
  void printsConflictsChecksAndCellsAndWritesNothing() throws IOException {
    Map<Path, Long> before = files();
    assertThat(diff(shop, "main", "discounts", "--format", "markdown")).isEqualTo(1);
    assertThat(out.lines())
        .containsSubsequence(
            "## `discounts` cannot be merged into `main`: 1 conflict, 1 failing check",
            "### Conflict in `public.products`",
            "| `main` | (deleted) |  |  |  |  |",
            "| `discounts` | `1` | `Sencha` | `Japan` | ⚠ **`7.50`** | **`90`** |",
            "### Failing check `priced`",
            "| table `public.products` | modified |  | 4 |  |",
            "Changed columns: `price` (4 rows), `stock` (1 row).",
            "| ~ | `2` | `Assam` | `India` | `6.20` → **`5.20`** | `310` |");
    assertThat(files()).isEqualTo(before);
  }

  @Test
  void exitsByWhetherTheMergeWouldLand() {
    assertThat(diff(shop, "load/day-2", "spring-range")).isZero();
    assertThat(out)
        .startsWith("spring-range merges into load/day-2 with no conflict")
        .contains("+ CREATE VIEW public.low_stock", "NULL → *South Africa*");
    assertThat(diff(shop, "main", "spring-range")).isZero();
    assertThat(out).startsWith("spring-range has nothing that main lacks");
    assertThat(diff(shop, "v1.0", "spring-range")).isEqualTo(1);
    assertThat(out).contains("which is no branch", "Darjeeling");
    assertThat(diff(shop, "main", "nowhere")).isEqualTo(2);
    assertThat(out).isEmpty();
    assertThat(err).startsWith("Error 42").contains("nowhere");
    assertThat(diff(shop, "main")).isEqualTo(2);
    assertThat(diff(new Shop(shop.location() + "/missing"), "main", "main")).isEqualTo(2);
  }

  @Test
  void keepsStoredTextAsText() throws SQLException {
    assertThat(
            review(
                "CREATE TABLE t (id INT PRIMARY KEY, \"a|b\" VARCHAR)",
                """
            INSERT INTO t VALUES (1, '<b>@ada</b> [x](y) #1'), (2, 'a\\|b'), (3, '`` `'), (4, 'a' || chr(10) || '# b'), (5, 'null'), (6, NULL), (7, ''), (8, chr(8238) || chr(27));
            CREATE VIEW v AS SELECT '
            ```
            # title' AS n"""))
        .isZero();
    assertThat(out.lines())
        .containsSubsequence(
            "|  | `id` | `a`\\|`b` |",
            "| + | `1` | `<b>@ada</b> [x](y) #1` |",
            "| + | `2` | `a\\`\\|`b` |",
            "| + | `3` | ``` `` ` ``` |",
            "| + | `4` | `'a\\n# b'` |",
            "| + | `5` | `'null'` |",
            "| + | `6` | _null_ |",
            "| + | `7` | `''` |",
            "| + | `8` | `'\\u{202e}\\u{1b}'` |",
            "````diff",
            "+ ```",
            "+ # title' AS n",
            "````");
  }

  @Test
  void showsEachKindOfChangeAndEachDifferenceHoweverDeep() throws SQLException {
    review(
        "CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR) AS VALUES (900, repeat('x', 5000) || 'old'), (901, 'gone'), (902, chr(233))",
        "INSERT OVERWRITE t SELECT n, 'new' FROM generate_series(1, 99) g(n) UNION ALL VALUES (900, repeat('x', 5000) || 'new'), (902, 'e' || chr(769))");
    assertThat(out)
        .contains(
            "xold` → **`…xxx",
            "`\\u{e9}` → **`e\\u{301}`**",
            "| - | `901` | `gone` |",
            "99 added rows, of which the first 10:")
        .hasSizeLessThan(2000);
  }

  @Test
  void showsOnlyTheChangedLinesOfALongQuery() throws SQLException {
    String query =
        IntStream.range(0, 100)
            .mapToObj(i -> i + " AS c" + i)
            .collect(joining(",\n", " VIEW v AS SELECT\n", ""));
    assertThat(
            review(
                "CREATE" + query,
                "ALTER BRANCH main PROTECT; CREATE OR REPLACE"
                    + query.replace("\n5 AS", "\n-5 AS").replace("90 AS c90,\n", "")))
        .isZero();
    assertThat(out.lines())
        .containsSequence(
            "  query: modified",
            "  …",
            "  4 AS c4,",
            "- 5 AS c5,",
            "+ -5 AS c5,",
            "  6 AS c6,",
            "  …",
            "  89 AS c89,",
            "- 90 AS c90,",
            "  91 AS c91,",
            "  …",
            "```");
  }

  @Test
  void namesTheChangedColumnOfARebuiltTableWithNoKey() throws SQLException {
    String query =
        IntStream.range(0, 14)
            .mapToObj(i -> "n AS c" + i)
            .collect(joining(", ", " TABLE mart AS SELECT ", " FROM generate_series(1, 30) g(n)"));
    review("CREATE" + query, "CREATE OR REPLACE" + query.replace("n AS c12", "-n AS c12"));
    assertThat(out)
        .contains(
            "| modified, rebuilt | 30 |  | 30 |",
            "Similar ones differ in: `c12`.",
            "| + | `1` | **`-1`** | `1` |");
  }

  @Test
  void fitsAPullRequestsCommentAndSaysWhatItLeftOut() throws SQLException {
    String columns =
        IntStream.range(0, 12).mapToObj(i -> "repeat('x', 500) AS c" + i).collect(joining(", "));
    review(
        "CREATE SCHEMA s",
        IntStream.range(0, 6)
            .mapToObj(
                i ->
                    "CREATE TABLE t%d AS SELECT %s FROM generate_series(1, 20)"
                        .formatted(i, columns))
            .collect(joining("; ")));
    assertThat(out)
        .hasSizeLessThan(65_536)
        .contains(
            "| table `public.t5` | added | 20 |",
            "Not shown: 2 more columns.",
            "no room for the details of 3 more objects");
  }
}
