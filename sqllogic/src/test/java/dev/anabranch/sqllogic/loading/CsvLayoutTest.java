package dev.anabranch.sqllogic.loading;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Headers, delimiters, quotes and empty rows: no record is lost without a word. */
class CsvLayoutTest extends FilesFixture {
  private static final String BIRDS = "id INT, bird VARCHAR";

  private String read(String text, String options) throws IOException {
    return "SELECT * FROM read_csv(%s%s)".formatted(file("f.csv", text), options);
  }

  @Test
  void anEmptyRowAmongOthersIsARowAndBelowThemPadding() throws Exception {
    String path = file("a.csv", "id,bird\n1,wren\n,\n\n3,rook\n,\n , \n");
    assertThat(loaded(BIRDS, path)).containsExactly("1 | wren", "NULL | NULL", "3 | rook");
    assertThat(lake.warnings("SELECT * FROM read_csv(" + path + ")"))
        .satisfiesExactlyInAnyOrder(
            warning -> assertThat(warning).contains("line 3", "SKIP_EMPTY_ROWS = TRUE"),
            warning -> assertThat(warning).contains("line 6", "SKIP_EMPTY_ROWS = FALSE"));
    assertThat(loaded(BIRDS, path + " FILE_FORMAT = (SKIP_EMPTY_ROWS = TRUE)")).hasSize(2);
    assertThat(loaded(BIRDS, path + " FILE_FORMAT = (SKIP_EMPTY_ROWS = FALSE)")).hasSize(5);
    assertThat(loaded("id INT PRIMARY KEY, bird VARCHAR", path)).hasSize(2);
  }

  @Test
  void aBlankLineInOneColumnIsANull() throws Exception {
    assertThat(lake.rows(read("n\n\n1\n\n2\n\n", ""))).containsExactly("NULL", "1", "NULL", "2");
    assertThat(lake.rows(read("n\r\n1\r\n\"\"\r\n2\r\n", ""))).containsExactly("1", "NULL", "2");
  }

  @Test
  void oneColumnHasNoDelimiterAndMayHaveDoubledLineEnds() throws Exception {
    assertThat(loaded("name VARCHAR", file("a.csv", "name\r\r\nLee, Ana\r\r\nIto\r\r\n")))
        .containsExactly("Lee, Ana", "Ito");
    assertThat(lake.rows(read("name\nLee, Ana\n", ", skip_header => 0")))
        .containsExactly("Lee, Ana");
  }

  @Test
  void quotesMarkTextUnlessPlainWordsHaveThemToo() throws Exception {
    String query = "SELECT zip || '', n + 1 FROM (%s)";
    assertThat(lake.rows(query.formatted(read("zip,n\n\"1.50\",\"1,234.5\"\n", ""))))
        .containsExactly("1.50 | 1235.5");
    assertThat(lake.rows(query.formatted(read("zip,n,s\n\"1.50\",\"1\",\"wren\"\n\u001a", ""))))
        .containsExactly("1.5 | 2");
  }

  @Test
  void aFoldersValueIsNotLostToATrailingDelimiterOrInSilence() throws Exception {
    String path = file("day=2025-03-01/a.csv", "1,wren,\n") + " FILE_FORMAT = (HEADER = FALSE)";
    assertThat(loaded(BIRDS + ", day DATE", path)).containsExactly("1 | wren | 2025-03-01");
    lake.run("CREATE TABLE u (" + BIRDS + ")");
    assertThat(lake.warnings("COPY INTO u FROM " + path))
        .singleElement()
        .asString()
        .contains("no column for day");
  }

  @Test
  void emptyRowsMayFillManyChunks() throws Exception {
    String empty = ",\n".repeat(200_000);
    String count = "SELECT count(*), count(id) FROM read_csv(%s)";
    assertThat(
            lake.value(
                count.formatted(file("a.csv", "id,bird\n1,wren\n" + empty + "2,rook\n" + empty))))
        .isEqualTo("200002 | 2");
    String wide = "id" + ",".repeat(40) + "\n1" + ",".repeat(40) + "\n";
    assertThat(
            lake.value(
                count.formatted(file("b.csv", wide + (",".repeat(40) + "\n").repeat(500_000)))))
        .isEqualTo("1 | 1");
    for (String columns :
        List.of("NULL::INT AS id", "NULL::INT AS id, CASE WHEN i % 3 = 0 THEN '' END AS bird")) {
      String path = "'" + folder.resolve(columns.length() + ".csv") + "'";
      lake.run(
          "COPY INTO %s FROM (SELECT %s FROM generate_series(1, 300000) AS s (i))"
              .formatted(path, columns));
      assertThat(lake.value(count.formatted(path))).isEqualTo("300000 | 0");
    }
  }

  @Test
  void theDelimiterIsTheHeaders() throws Exception {
    String logins = read("user_id\nsso|1\nsso|2\n", "");
    assertThat(lake.rows(logins)).containsExactly("sso|1", "sso|2");
    assertThat(lake.warnings(logins)).singleElement().asString().contains("SKIP_HEADER");
    assertThat(lake.rows(read("name;price, net\nwren;1,5\nrook;2\n", "")))
        .containsExactly("wren | 1.5", "rook | 2.0");
    lake.refuses(read("last, first;age\nLee, Ana;3\n", ""), "22", "FIELD_DELIMITER");
    assertThat(loaded("name VARCHAR", file("t.tsv", "name\nLee, Ana\n")))
        .containsExactly("Lee, Ana");
    assertThat(
            loaded("name VARCHAR", file("h.csv", "a|b\nc|d\n") + " FILE_FORMAT = (HEADER = FALSE)"))
        .containsExactly("a|b", "c|d");
    assertThat(lake.rows(read("sep=;\na,b;c\n1,2;3\n", ""))).containsExactly("1.2 | 3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "bird,grams\nr1,wren,9\nr2,rook,410\n",
        "grams\nr1,9\nr2,410\n",
        "Report\nid,bird\n1,wren\n",
        "Report,,\nid,bird,grams\n1,wren,9\n",
        "Birds,,Sizes,\nid,bird,grams,cm\n1,wren,9,10\n"
      })
  void aFirstLineThatMayBeATitleIsRefused(String text) throws Exception {
    lake.refuses(read(text, ""), "22", "SKIP_HEADER");
  }

  @Test
  void aTitleThatIsSetApartOrCountedIsPassedOver() throws Exception {
    String apart = read("Report,\nMarch,\n,\nid,bird\n1,wren\n", "");
    assertThat(lake.rows(apart)).containsExactly("1 | wren");
    assertThat(lake.rows(read("# Report\n#\nid,bird\n1,wren\n", ""))).containsExactly("1 | wren");
    assertThat(lake.warnings(apart)).singleElement().asString().contains("title");
    assertThat(lake.rows(read("Report\nid,bird\n1,wren\n", ", skip_header => 1")))
        .containsExactly("1 | wren");
    assertThat(lake.rows(read("id,,size\nx,wren,small\n", ", skip_header => 0")))
        .containsExactly("x | wren | small");
    assertThat(lake.rows(read(",id,bird\na,x,wren\n", ""))).containsExactly("a | x | wren");
  }

  @Test
  void skippingTheHeaderItselfCostsNoRow() throws Exception {
    String skip = " FILE_FORMAT = (SKIP_HEADER = 1)";
    assertThat(loaded(BIRDS, file("a.csv", "id,bird\n1,bird\n2,rook\n") + skip))
        .containsExactly("1 | bird", "2 | rook");
    assertThat(loaded(BIRDS, file("b.csv", "bird,list\nid,bird\n2,rook\n") + skip))
        .containsExactly("2 | rook");
    String renamed = file("c.csv", "no,name\n1,bird\n2,rook\n");
    lake.refuses("COPY INTO t FROM " + renamed + skip, "22", "HEADER = FALSE");
    assertThat(loaded(BIRDS, renamed + skip.replace(")", " HEADER = FALSE)"))).hasSize(2);
    lake.refuses(
        read("id,bird\n1,wren\n2,rook\n", ", 'SKIP_HEADER', '1'"),
        "22",
        "Leave it out",
        "HEADER = FALSE");
    for (String text :
        List.of(
            "bird\nwren\nrook\n", "a,b\nx,y,\nz,y,\n", ",price\n0,1.5\n1,2.5\n", "a,b\nr1,x,9\n")) {
      lake.refuses(read(text, ", skip_header => 1"), "22", "HEADER = FALSE");
    }
    assertThat(lake.rows(read("a,b\nid,bird\n1,wren\n", ", skip_header => 1, header => TRUE")))
        .containsExactly("1 | wren");
  }

  @Test
  void quotesMayBePlainTextOrAnotherCharacter() throws Exception {
    String path = file("a.tsv", "id\tbird\n1\t\"Hoot\" said \"the\n2\t\"\"\n");
    lake.run("CREATE TABLE t (" + BIRDS + ")");
    lake.refuses("COPY INTO t FROM " + path, "22", "line 2", "QUOTE = ''");
    assertThat(loaded(BIRDS, path + " FILE_FORMAT = (QUOTE = '')"))
        .containsExactly("1 | \"Hoot\" said \"the", "2 | \"\"");
    assertThat(lake.rows(read("a,b\n'x,''y',\"\n", ", quote => ''''")))
        .containsExactly("x,'y | \"");
  }

  @Test
  void backslashesEscapeAcrossChunks() throws Exception {
    String rows = "1,\"say \\\"hi\\\"\"\n2,a\\,\"b\\\\\n3,\\N\n4,two\\\nlines\\tC:\\x\n";
    String path = file("a.csv", "id,bird\n" + rows.repeat(9000) + "x,\n");
    lake.run("CREATE TABLE t (" + BIRDS + ")");
    lake.refuses("COPY INTO t FROM " + path, "22", "ESCAPE = '\\'");
    lake.refuses("COPY INTO t FROM " + path + " FILE_FORMAT = (ESCAPE = '\\')", "22", "line 45002");
    lake.run("COPY INTO t FROM " + path + " FILE_FORMAT = (ESCAPE = '\\\\') ON_ERROR = CONTINUE");
    assertThat(lake.rows("SELECT id, bird, count(*) FROM t GROUP BY id, bird ORDER BY id"))
        .containsExactly(
            "1 | say \"hi\" | 9000",
            "2 | a,\"b\\ | 9000",
            "3 | NULL | 9000",
            "4 | two\nlines\tC:\\x | 9000");
    assertThat(lake.rows(read("a\n\\N\n", ", escape => '\\'"))).containsExactly("NULL");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\\001", "\\x01", "0x01", "\u0001"})
  void aDelimiterMayBeACode(String spelling) throws Exception {
    String options =
        " FILE_FORMAT = (TYPE = CSV HEADER = FALSE FIELD_DELIMITER = '" + spelling + "')";
    assertThat(loaded(BIRDS, file("000000_0", "1\u0001a,b\n") + options))
        .containsExactly("1 | a,b");
  }

  @ParameterizedTest
  @CsvSource({"cp949, x-windows-949, 똠방각하", "CP932, windows-31j, ①髙\\"})
  void aCodePageIsThatOfWindows(String name, String charset, String text) throws Exception {
    Path path =
        Files.writeString(folder.resolve("a.csv"), "bird\n" + text, Charset.forName(charset));
    assertThat(lake.rows("SELECT * FROM read_csv('%s', encoding => '%s')".formatted(path, name)))
        .containsExactly(text);
  }
}
