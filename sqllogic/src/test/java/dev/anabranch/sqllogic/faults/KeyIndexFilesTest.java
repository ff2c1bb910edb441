package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Index files come and go with their data files, and a look-up does without them if it must. */
class KeyIndexFilesTest {
  private static final String LOAD =
      "INSERT INTO t SELECT md5(i::text), i % 5000, i FROM generate_series(1, 40000) AS s (i)";
  private static final String LOOK_UP = "SELECT n FROM t WHERE id = md5('12345')";

  private final MemoryStore files = new MemoryStore();
  private Client db;

  @BeforeEach
  void open() throws SQLException {
    db = Mounts.connect(files);
    db.run("CREATE TABLE t (id TEXT PRIMARY KEY, owner INT, n INT)");
  }

  @AfterEach
  void close() throws SQLException {
    db.close();
  }

  private List<String> indexFiles() {
    try (Stream<ObjectStore.Listed> listed = files.list("tables/")) {
      return listed.map(ObjectStore.Listed::key).filter(key -> key.endsWith(".keys")).toList();
    }
  }

  @Test
  void aRollbackOrAFailureDeletesThem() throws SQLException {
    db.runAll(List.of("BEGIN", LOAD, "CREATE INDEX ON t (owner)"));
    assertThat(indexFiles()).hasSize(2);
    db.run("ROLLBACK");
    assertThat(indexFiles()).isEmpty();

    db.run(LOAD);
    List<String> committed = indexFiles();
    db.assertFails(LOAD, "23505");
    assertThat(indexFiles()).hasSize(1).isEqualTo(committed);
  }

  @Test
  void aVacuumKeepsThemAsLongAsTheirDataFiles() throws SQLException {
    db.runAll(List.of(LOAD, "ALTER TABLE t ADD UNIQUE (owner, n)", "CREATE BRANCH old"));
    List<String> first = indexFiles();
    db.runAll(
        List.of("DELETE FROM t WHERE n = 1", "OPTIMIZE TABLE t", "VACUUM CATALOG RETAIN 0 HOURS"));
    assertThat(indexFiles()).hasSize(4).containsAll(first);
    db.runAll(List.of("DROP BRANCH old", "VACUUM CATALOG RETAIN 0 HOURS"));
    assertThat(indexFiles()).hasSize(2).doesNotContainAnyElementsOf(first);
    assertThat(db.run(LOOK_UP)).containsExactly("12345");
  }

  @Test
  void onlyAConnectionThatMayWriteReplacesAMissingOne() throws SQLException {
    db.run(LOAD);
    List<String> written = indexFiles();
    written.forEach(files::delete);
    for (Map<String, String> properties :
        List.of(
            Map.of("read_only", "true"),
            Map.of("read_only", "true", "memory_limit", "4MB", "cache_size", "0"))) {
      try (Client reader = Mounts.connect(files, properties)) {
        assertThat(reader.run(LOOK_UP)).containsExactly("12345");
      }
    }
    assertThat(indexFiles()).isEmpty();
    try (Client writer = Mounts.connect(files)) {
      assertThat(writer.run(LOOK_UP)).containsExactly("12345");
    }
    assertThat(indexFiles()).isEqualTo(written);
  }

  @Test
  void onS3ANewProcessAsksForTwoRangesOfTheIndex() throws IOException, SQLException {
    db.run(LOAD);
    List<String> written = indexFiles();
    written.forEach(files::delete);
    try (MockS3 s3 = new MockS3(files)) {
      try (Client first = new Client(MockS3.LOCATION, s3.properties())) {
        assertThat(first.run(LOOK_UP)).containsExactly("12345");
      }
      assertThat(indexFiles()).isEqualTo(written);
      List<Integer> ranges = new CopyOnWriteArrayList<>();
      s3.meddle(
          (request, proper) -> {
            MockS3.Answer answer = proper.get();
            if (request.key().endsWith(".keys")) {
              ranges.add(answer.body().length);
            }
            return answer;
          });
      try (Client second = new Client(MockS3.LOCATION, s3.properties())) {
        assertThat(second.run(LOOK_UP)).containsExactly("12345");
      }
      assertThat(ranges)
          .as("the directory of 20 blocks, and one of them")
          .containsExactly(244, 16_384);
    }
  }

  @Test
  void lookUpsFollowSmallChanges() throws SQLException {
    db.runAll(
        List.of(
            LOAD,
            "CREATE INDEX ON t (owner)",
            "CREATE BRANCH old",
            "SELECT * FROM t WHERE owner = 7",
            "DELETE FROM t WHERE id = md5('5007')",
            "UPDATE t SET owner = 8 WHERE id = md5('10007')",
            "INSERT INTO t VALUES (md5('5007'), 7, -1)"));
    String owned = "SELECT count(*), min(n) FROM t %s WHERE owner = 7";
    for (int pass = 0; pass < 2; pass++) {
      assertThat(db.run(owned.formatted(""))).containsExactly("7|-1");
      assertThat(db.run(owned.formatted("AT BRANCH old"))).containsExactly("8|7");
      db.assertFails("INSERT INTO t VALUES (md5('10007'), 0, 0)", "23505");
      db.assertFails("INSERT INTO t VALUES (md5('3'), 0, 0)", "23505");
      db.run("OPTIMIZE TABLE t");
    }
  }

  @Test
  void aJoinWithFewRowsLooksThemUp() throws SQLException {
    db.run(LOAD);
    String join = "SELECT sum(n) FROM t JOIN generate_series(1, 50) AS s (i) ON id = md5(i::text)";
    assertThat(db.run(join)).containsExactly("1275");
    // Only a look-up has a use for the index.
    indexFiles().forEach(files::delete);
    try (Client other = Mounts.connect(files)) {
      assertThat(other.run(join)).containsExactly("1275");
    }
    assertThat(indexFiles()).hasSize(1);
  }
}
