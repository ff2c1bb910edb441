package dev.anabranch.sqllogic.loading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Files that pyarrow, pandas and polars write, and ours as they read them. */
@Tag("servers")
class ArrowFilesTest extends FilesFixture {
  private static final String LONG = "a text of more than twelve bytes: é";

  private String python(String action) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                "arrow-python",
                "src/test/resources/interop/arrow_files.py",
                action,
                folder.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output.strip();
  }

  private String at(String name) {
    return "'" + folder.resolve(name) + "'";
  }

  @Test
  void filesGoBothWays() throws Exception {
    python("write");
    readsEveryType();
    loadsFrames();
    assertThat(lake.rows("SELECT bird FROM read_arrow(" + at("dictionaries") + ")"))
        .containsExactly("heron", "ibis", "heron", "ibis", "heron", "ibis");
    refusesWhatItCannotHold();
    for (String name : List.of("types.arrow", "types.arrows")) {
      lake.run("COPY INTO " + at(name) + " FROM (SELECT * FROM " + at("types/plain.arrow") + ")");
    }
    lake.run(
        "COPY INTO "
            + at("many.feather")
            + " FROM (SELECT * FROM "
            + at("many/pandas.feather")
            + ")");
    assertThat(python("read")).endsWith("150000");
  }

  private void readsEveryType() throws SQLException {
    List<String> rows = lake.rows("SELECT * FROM read_arrow(" + at("types") + ")");
    assertThat(rows).hasSize(8);
    assertThat(rows.stream().distinct())
        .containsExactly(
            String.join(
                " | ",
                "-128",
                "255",
                "65535",
                "4294967295",
                "18446744073709551615",
                "1.5",
                "-1.25",
                "-1.25",
                "-12345678901234567890123.45",
                "1200",
                LONG,
                "heron",
                LONG,
                "2025-03-01",
                "00:01:01",
                "00:01:01.001",
                "00:01:01.000001",
                "2025-03-01 12:00:00",
                "2025-03-01 12:00:00.000001+00",
                "1 day 01:00:00",
                "1 mon 2 days 00:00:00.000003",
                "00000000-0000-0000-0000-000000000001",
                "[1, 2]",
                "[" + LONG + ", NULL]",
                "[3]",
                "{a=1}",
                "{x=1, y=b}",
                "7",
                "r",
                "NULL"),
            String.join(" | ", Collections.nCopies(30, "NULL")));
  }

  private void loadsFrames() throws SQLException {
    lake.run("CREATE TABLE t (seen TIMESTAMPTZ, note VARCHAR, N INT, bird VARCHAR)");
    assertThat(lake.count("COPY INTO t FROM " + at("many"))).isEqualTo(600_000);
    assertThat(lake.count("COPY INTO t FROM " + at("many"))).isZero();
    assertThat(
            lake.value(
                """
                SELECT count(*), count(DISTINCT n) FROM t
                WHERE note = 'the note of number ' || n AND extract(epoch FROM seen) = n
                  AND bird IS NOT DISTINCT FROM nullif('bird ' || n % 7, 'bird 0')"""))
        .isEqualTo("600000 | 150000");
  }

  private void refusesWhatItCannotHold() throws SQLException {
    refuses("nanos.arrow", "22008", "nanoseconds");
    refuses("far.arrow", "22008", "out of the range");
    refuses("wide.arrow", "0A000", "Decimal(60");
    refuses("union.arrow", "0A000", "Union");
    refuses("latin.arrow", "22021", "UTF-8");
    refuses("old.feather", "0A000", "version 1");
    refuses("cut.arrow", "58001", "cut short");
  }

  private void refuses(String name, String state, String words) throws SQLException {
    lake.refuses("SELECT * FROM " + at("refused/" + name), state, name, words);
  }
}
