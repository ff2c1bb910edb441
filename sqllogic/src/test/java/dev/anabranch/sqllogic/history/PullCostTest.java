package dev.anabranch.sqllogic.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A merge costs about the change, also where two warehouses have flushed its base apart. */
class PullCostTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"id INT PRIMARY KEY", "id INT"})
  void theMergeReadsNoFileThatNeitherSideChanged(String id) throws SQLException, IOException {
    try (Database theirs = open("theirs");
        Database ours = open("ours")) {
      theirs.execute("CREATE TABLE t (" + id + ", v INT)");
      theirs.execute("INSERT INTO t SELECT n, 0 FROM generate_series(10, 1009) g(n)");
      theirs.execute("FLUSH CATALOG");
      List<Path> untouched;
      try (Stream<Path> files = Files.walk(folder.resolve("theirs"))) {
        untouched = files.filter(file -> file.toString().endsWith(".parquet")).toList();
      }
      theirs.execute("INSERT INTO t VALUES (1, 0), (2, 0), (3, 0)");
      ours.execute("CLONE FROM '" + theirs.location() + "'");
      theirs.execute("FLUSH CATALOG");
      ours.execute("FLUSH CATALOG");
      theirs.execute("UPDATE t SET v = 1 WHERE id = 1");
      ours.execute("UPDATE t SET v = 2 WHERE id = 2");
      ours.execute("FETCH origin");
      ours.reconnect();

      assertThat(untouched).hasSize(1);
      Path copy =
          folder.resolve("ours").resolve(folder.resolve("theirs").relativize(untouched.get(0)));
      Path hidden = Files.move(copy, folder.resolve("hidden"));
      ours.execute("MERGE BRANCH origin/main INTO main");
      Files.move(hidden, copy);

      assertThat(ours.rows("SELECT count(*), sum(v) FROM t")).containsExactly("[1003, 3]");
    }
  }

  private Database open(String name) throws SQLException {
    String url = "jdbc:anabranch:%s?cache_size=0".formatted(folder.resolve(name));
    return new Database(url, name, Flushes.NEVER, new ArrayList<>(), new ArrayList<>());
  }
}
