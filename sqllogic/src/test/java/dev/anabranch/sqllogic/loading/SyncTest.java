package dev.anabranch.sqllogic.loading;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Drivers that we know nothing about: DuckDB's here, which needs no server. */
class SyncTest extends SyncContract {
  @Override
  void createSource() throws SQLException {
    String location = "jdbc:duckdb:memory:s" + UUID.randomUUID().toString().replace("-", "");
    source = Database.open(location, Map.of());
    properties = Map.of("source.src.url", location);
  }

  @Test
  void manyRowsGoThroughASpillFile() throws SQLException {
    String sync = "SYNC TABLE t FROM src MODE INCREMENTAL DEDUPED CURSOR id";
    lake.run(sync);
    source.run("INSERT INTO t (id, name) SELECT i, 'n' || i FROM range(3, 10001) r(i)");
    assertThat(lake.count(sync)).isEqualTo(9998);
    assertThat(lake.value("SELECT count(DISTINCT name), sum(id) FROM t"))
        .isEqualTo("10000 | 50005000");
  }

  @Test
  void mistakesAreNamed() throws SQLException {
    lake.refuses("SYNC TABLE t FROM scr MODE FULL APPEND", "42704", "source.scr.url");
    lake.refuses("SYNC TABLE t FROM src MODE INCREMENTAL APPEND", "42601", "CURSOR");
    lake.refuses("SYNC TABLE t FROM src MODE FULL APPEND CURSOR id", "42601", "FULL");
    lake.refuses(
        "SYNC TABLE t FROM src MODE INCREMENTAL APPEND CURSOR changd", "42703", "'changed'");
    lake.refuses("SYNC TABLE t FROM src MODE INCREMENTAL APPEND CDC", "0A000", "MySQL");
    lake.refuses(
        "SYNC TABLE t FROM src.nowhere.t MODE FULL APPEND", "42704", "no schema 'nowhere'");
    try (Database closed = Database.open(url + "&external_access=false", properties);
        Database lost =
            Database.open(url, Map.of("source.src.url", "jdbc:nothing://x?password=hush"))) {
      closed.refuses("SYNC TABLE t FROM src MODE FULL APPEND", "42501", "external_access");
      assertThat(lost.refuses("SYNC TABLE t FROM src MODE FULL APPEND", "58S01", "class path"))
          .doesNotContain("hush");
    }
  }
}
