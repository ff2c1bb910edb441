package dev.anabranch.sqllogic.loading;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A file, saved as people and spreadsheets save it, loads as the clean one or says what mends it.
 */
class SavedFilesTest {
  private static final String CLEAN =
      """
      id,full_name,joined,amount
      1,"Lee, Ana",2024-03-01,1234.50
      2,José,2024-11-25,-7.25
      """;
  private static final String SEMICOLONS =
      """
      id;full_name;joined;amount
      1;Lee, Ana;2024-03-01;1234,50
      2;José;2024-11-25;-7,25
      """;
  private static final String JSON =
      """
      {"id": 1, "full_name": "Lee, Ana", "joined": "2024-03-01", "amount": 1234.50}
      {"id": 2, "full_name": "José", "joined": "2024-11-25", "amount": -7.25}
      """;

  @TempDir Path folder;
  private Database lake;

  @BeforeEach
  void connect() throws SQLException {
    lake = Database.open(Database.newWarehouse(), Map.of());
    lake.run("CREATE TABLE t (id INT, full_name VARCHAR, joined DATE, amount DECIMAL(8,2))");
  }

  @AfterEach
  void disconnect() throws SQLException {
    lake.close();
  }

  private String copyOf(String name, String text, Charset charset) throws IOException {
    return "COPY INTO t FROM '" + Files.writeString(folder.resolve(name), text, charset) + "'";
  }

  private void assertLoadsClean(String copy) throws SQLException {
    lake.run(copy);
    assertThat(lake.rows("SELECT * FROM t ORDER BY id"))
        .containsExactly("1 | Lee, Ana | 2024-03-01 | 1234.50", "2 | José | 2024-11-25 | -7.25");
  }

  static Stream<String> harmless() {
    return Stream.of(
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.strip(),
        CLEAN.replace("\n", "\n\n  \n,,,\n"),
        CLEAN.replace("\n", ",\n"),
        "Members, as of March,,\n\n" + CLEAN,
        "sep=;\n" + SEMICOLONS,
        CLEAN.replace("id,full_name,joined", " ID ,Full Name,JOINED"),
        CLEAN.replaceAll(",(?! )", ", "),
        CLEAN.replace("2024-03-01", "1 Mar 2024").replace("2024-11-25", "\"November 25, 2024\""),
        CLEAN.replace("2024-03-01", "2024/3/1").replace("2024-11-25", "2024-11-25 00:00:00"),
        CLEAN
            .replace("1234.50", "\"1,234.50\"")
            .replace("-7.25", "\u22127.25")
            .replace("\n2,", "\n2.0,"),
        CLEAN.replace("2024-03-01", "01/03/2024").replace("2024-11-25", "25/11/2024"),
        CLEAN.replace("2024-03-01", "3/1/2024").replace("2024-11-25", "11/25/2024 12:00 AM"),
        CLEAN.replace("2024-03-01", "01.03.2024").replace("2024-11-25", "25.11.2024"),
        CLEAN + "\"\",\"\",\"\",\"\"\n",
        (CLEAN + ",,,").replace("\n", "\r\n"),
        SEMICOLONS,
        SEMICOLONS.replace("1234,50", "1.234,50"),
        SEMICOLONS.replace(';', '\t').replace("4,5", "4.5").replace("7,2", "7.2"));
  }

  @ParameterizedTest
  @MethodSource("harmless")
  void loadsAsTheCleanFile(String text) throws Exception {
    assertLoadsClean(copyOf("saved.CSV", text, StandardCharsets.UTF_8));
  }

  static Stream<Arguments> doubtful() {
    return Stream.of(
        Arguments.of(
            CLEAN
                .replace("2024-03-01", "01/03/2024")
                .replace("2024-11-25", "25/11/2024")
                .replace("/2024", "/24"),
            "line 2, column joined: '01/03/24'",
            "DATE_FORMAT = 'DD/MM/YY'"),
        Arguments.of(
            CLEAN.replace("1234.50", "\"1234,50\"").replace("-7.25", "\"-7,25\""),
            "line 2, column amount: '1234,50'",
            "DECIMAL_SEPARATOR = ','"),
        Arguments.of(
            CLEAN.substring(CLEAN.indexOf('\n') + 1), "none of the columns", "HEADER = FALSE"));
  }

  @ParameterizedTest
  @MethodSource("doubtful")
  void failsWithTheOptionThatMendsIt(String text, String place, String option) throws Exception {
    String copy = copyOf("saved.csv", text, StandardCharsets.UTF_8);
    lake.refuses(copy, "22", "saved.csv", place, option);
    assertLoadsClean(copy + " FILE_FORMAT = (" + option + ")");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,a,,1,50",
        "1.5,a,,",
        "1,a,2024-02-30,",
        "1,a,2024-03-01 10:00,",
        "1,a,,(7.25)",
        "1,a",
        "1,\"a,,",
        "1,a,,\"1,500\"",
        "1,a,,1000000"
      })
  void aDoubtfulRowIsNeverGuessed(String row) throws Exception {
    lake.refuses(
        copyOf("saved.csv", CLEAN + row + "\n", StandardCharsets.UTF_8), "22", "saved.csv, line 4");
  }

  @Test
  void encodingsFollowTheMarkOrTheOption() throws Exception {
    assertLoadsClean(copyOf("excel.txt", "\ufeff" + CLEAN, StandardCharsets.UTF_16LE));
    lake.run("TRUNCATE TABLE t");
    String copy = copyOf("old.csv", CLEAN, Charset.forName("windows-1252"));
    lake.refuses(copy, "22021", "line 3", "ENCODING = 'windows-1252'");
    assertLoadsClean(copy + " FILE_FORMAT = (ENCODING = 'windows-1252')");
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "jsonl"})
  void jsonIsLinesOrAnArrayWhateverItsName(String extension) throws Exception {
    String array = "[\n" + JSON.replaceFirst("}", "},") + "]";
    for (String text : List.of(JSON, "\ufeff" + JSON.replace("\n", "\r\n\r\n"), array)) {
      lake.run("TRUNCATE TABLE t");
      assertLoadsClean(copyOf("saved." + extension, text, StandardCharsets.UTF_8));
    }
  }
}
