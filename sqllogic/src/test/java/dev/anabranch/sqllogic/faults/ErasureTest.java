package dev.anabranch.sqllogic.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** After an erasure, no file holds the values: wherever they were, and whoever wrote meanwhile. */
class ErasureTest {
  /** It sorts last, so it is the upper bound wherever it is. */
  private static final String SECRET = "zz-gone";

  private static final List<String> PEOPLE =
      List.of(
          "CREATE TABLE t (id INT PRIMARY KEY, email VARCHAR)",
          "INSERT INTO t VALUES (1, 'zz-gone'), (2, 'stays')",
          "FLUSH CATALOG");

  private final MemoryStore store = new MemoryStore();

  private static ObjectStore onDisk(Path folder) {
    return ObjectStores.open(folder.toString(), new Settings(folder.toString(), Map.of()));
  }

  @Test
  void reachesBoundsPartitionsAndKeyIndexes() throws SQLException {
    try (Client client = Mounts.connect(store)) {
      client.run(
          """
          CREATE TABLE t (id INT PRIMARY KEY, part VARCHAR, email VARCHAR) PARTITION BY (part);
          INSERT INTO t SELECT n * 7919 % 17041, CASE WHEN n < 34 THEN 'p' || n ELSE 'big' END, 'e' || n FROM generate_series(1, 17040) AS s (n)
            UNION ALL VALUES (20000, 'zz-gone', 'a'), (20001, 'big', 'zz-gone');
          CREATE TAG v1;
          DELETE FROM t WHERE id = 5
          """);
      List<String> indexes =
          Workload.tableFiles(store).stream().filter(key -> key.endsWith(".keys")).toList();
      assertThat(Remains.of(SECRET, store))
          .anyMatch(key -> key.endsWith(".parquet"))
          .anyMatch(key -> key.contains("snap-"))
          .anyMatch(key -> key.endsWith(".avro") && !key.contains("snap-"));

      client.run("ERASE FROM t WHERE id >= 20000");

      assertThat(Remains.of(SECRET, store)).isEmpty();
      assertThat(Workload.tableFiles(store).stream().filter(key -> key.endsWith(".keys")))
          .hasSize(1)
          .doesNotContainAnyElementsOf(indexes);
      assertThat(client.run("SELECT count(*), count(*) FILTER (WHERE id = 5) FROM t"))
          .containsExactly("17039|0");
      assertThat(client.run("SELECT id FROM t AT TAG v1 WHERE id = 5")).containsExactly("5");
      assertThat(
              client.run(
                  "SELECT file_path FROM table_files('t') EXCEPT SELECT file_path FROM table_files('t') AT TAG v1"))
          .as("the files that main does not share with the tag")
          .allMatch(path -> path.endsWith("-deletes.parquet"));
    }
  }

  @Test
  void reachesDeletedRowsDroppedColumnsAndPredicates() throws SQLException {
    try (Client client = Mounts.connect(store)) {
      client.run(
          """
          CREATE TABLE t (id INT, email VARCHAR, phone VARCHAR);
          INSERT INTO t VALUES (1, 'zz-gone-before', NULL), (2, 'stays', 'zz-gone-dropped');
          FLUSH CATALOG;
          UPDATE t SET email = 'zz-gone' WHERE id = 1;
          INSERT OVERWRITE t REPLACE WHERE email = 'zz-gone-long-ago' VALUES (3, 'zz-gone-long-ago', NULL);
          DELETE FROM t WHERE id = 3;
          INSERT INTO t VALUES (4, 'stays too', 'zz-gone-dropped');
          ALTER TABLE t DROP COLUMN phone;
          CREATE BRANCH dev;
          INSERT OVERWRITE t AT BRANCH dev REPLACE WHERE email >= 'zz-gone' VALUES (1, 'zz-gone');
          INSERT OVERWRITE t AT BRANCH dev REPLACE WHERE email LIKE 'zz-gone%' VALUES (5, 'zz-gone');
          INSERT OVERWRITE t AT BRANCH dev REPLACE WHERE id = 2 /* not zz-gone */ VALUES (2, 'moved');
          INSERT OVERWRITE t AT BRANCH dev REPLACE WHERE id = 2 AND email <> 'zz-gone' VALUES (2, 'moved again');
          INSERT INTO t VALUES (6, 'new')
          """);
      for (String kind : List.of("-before", "-dropped", "-long-ago", "%")) {
        assertThat(Remains.of(SECRET + kind, store)).as(kind).isNotEmpty();
      }
      try (PreparedStatement erase =
          client.connection().prepareStatement("ERASE FROM t WHERE email = ? OR id = ?")) {
        assertThat(erase.getParameterMetaData().getParameterType(2)).isEqualTo(Types.INTEGER);
        erase.setString(1, SECRET);
        erase.setInt(2, 0);
        erase.execute();
      }
      client.run("ERASE FROM t WHERE email = 'zz-gone'");

      assertThat(Remains.of(SECRET, store)).isEmpty();
      assertThat(client.run("SELECT * FROM sys.statements").toString())
          .contains("ERASE")
          .doesNotContain(SECRET);
      client.run("MERGE BRANCH dev");
      assertThat(client.run("SELECT email FROM t"))
          .containsExactlyInAnyOrder("moved again", "stays too", "new");
    }
  }

  @Test
  void catchesUpWithWritersAndVacuums() throws SQLException {
    PausingStore pausing = new PausingStore(store);
    try (Client eraser = Mounts.connect(pausing);
        Client rival = Mounts.connect(store)) {
      rival.runAll(PEOPLE);
      pausing.before(
          PausingStore.METADATA_FILE, () -> rival.run("VACUUM CATALOG RETAIN 0 SECONDS"));
      pausing.before(
          PausingStore.RECORD,
          () -> rival.run("INSERT INTO t VALUES (3, 'zz-gone'), (4, 'late'); CREATE TAG late"));
      pausing.before(
          PausingStore.RECORD,
          () -> rival.run("UPDATE t SET email = 'zz-gone-since' WHERE id = 3; OPTIMIZE TABLE t"));

      eraser.run("ERASE FROM t WHERE email = 'zz-gone'");

      assertThat(pausing.waiting()).isZero();
      assertThat(Remains.of(SECRET, store)).isEmpty();
      assertThat(rival.run("SELECT id FROM t UNION ALL SELECT id FROM t AT TAG late"))
          .containsExactlyInAnyOrder("2", "4", "2", "4");
      rival.run("CHECK CATALOG");
    }
  }

  @Test
  void landsBesideWritersThatNeverPause() throws Exception {
    String location = Mounts.mount(store);
    AtomicBoolean stop = new AtomicBoolean();
    CountDownLatch started = new CountDownLatch(2);
    try (Client eraser = new Client(location, Map.of());
        Client neighbour = new Client(location, Map.of());
        Client otherProcess = Mounts.connect(store)) {
      eraser.runAll(PEOPLE);
      eraser.run("CREATE BRANCH dev");
      otherProcess.run("USE BRANCH dev");
      List<FutureTask<Integer>> writers =
          Stream.of(neighbour, otherProcess)
              .map(
                  client ->
                      new FutureTask<>(
                          () -> {
                            int count = 0;
                            do {
                              client.run(
                                  "INSERT INTO t VALUES (%d, 'new')".formatted(10 + count++));
                              if (count == 1) {
                                started.countDown();
                              }
                            } while (!stop.get());
                            return count;
                          }))
              .toList();
      writers.forEach(writer -> new Thread(writer).start());
      try {
        started.await();
        eraser.run("ERASE FROM t WHERE id = 1");
      } finally {
        stop.set(true);
      }
      assertThat(List.of(writers.get(0).get() + 1 + "|" + (writers.get(1).get() + 1)))
          .isEqualTo(eraser.run("SELECT (SELECT count(*) FROM t), count(*) FROM t AT BRANCH dev"));
    } finally {
      Mounts.unmount(location);
    }
    assertThat(Remains.of(SECRET, store)).isEmpty();
  }

  @Test
  void anOpenTransactionLeavesNoFile() throws SQLException {
    try (Client eraser = Mounts.connect(store);
        Client writer = Mounts.connect(store)) {
      writer.runAll(PEOPLE);
      writer.run(
          "BEGIN; INSERT INTO t SELECT 10 + n, email FROM t, generate_series(1, 3000) AS s (n) WHERE id = 1");
      eraser.run("ERASE FROM t WHERE id = 1");
      assertThat(Remains.of(SECRET, store)).isEmpty();
      writer.assertFails("COMMIT", "40001");
    }
    assertThat(Remains.of(SECRET, store)).isEmpty();
  }

  @Test
  void takesWhatKilledWritersLeftAndListsWhatOtherEnginesDid() throws SQLException {
    try (Client client = Mounts.connect(store)) {
      client.runAll(PEOPLE);
      String data =
          Remains.of(SECRET, store).stream()
              .filter(key -> key.endsWith(".parquet"))
              .findAny()
              .orElseThrow();
      String folder = data.substring(0, data.lastIndexOf('/') + 1);
      store.put("log/0/000000000002.killed.tmp", store.read("log/0/000000000002"));
      store.put(folder + ".anabranch-killed.tmp", SECRET.getBytes(UTF_8));
      store.put(folder + "w2-killed.parquet", store.read(data));
      store.put(folder + "00000-spark.parquet", store.read(data));

      assertThat(client.run("ERASE FROM t WHERE id = 1"))
          .filteredOn(line -> line.startsWith("not erased"))
          .singleElement()
          .asString()
          .contains("00000-spark.parquet");
      assertThat(Remains.of(SECRET, store)).containsExactly(folder + "00000-spark.parquet");
    }
  }

  @Test
  void listsTheOutsideFilesOfARegisteredTable(@TempDir Path folder)
      throws SQLException, IOException {
    Path outside = folder.resolve("outside");
    try (Client owner = new Client(outside.toString(), Map.of())) {
      owner.runAll(PEOPLE.subList(0, 2));
      owner.run("ALTER TABLE t ADD COLUMN flushed INT");
    }
    Path metadata;
    try (Stream<Path> all = Files.walk(outside)) {
      metadata =
          all.filter(file -> file.toString().endsWith(".metadata.json"))
              .max(Comparator.comparingLong(file -> file.toFile().length()))
              .orElseThrow();
    }
    try (Client client = Mounts.connect(store)) {
      client.run(
          "REGISTER TABLE t FROM '%s'; INSERT INTO t (id) VALUES (3); OPTIMIZE TABLE t"
              .formatted(metadata));
      client.run("CREATE TAG registered AT REF main~2");

      assertThat(client.run("ERASE FROM t WHERE id = 1"))
          .filteredOn(line -> line.startsWith("not erased"))
          .singleElement()
          .asString()
          .contains(outside.toString(), ".parquet");
      assertThat(Remains.of(SECRET, store)).isEmpty();
      assertThat(client.run("SELECT email FROM t AT TAG registered")).containsExactly("stays");
    }
    assertThat(Remains.of(SECRET, onDisk(outside))).anyMatch(key -> key.endsWith(".parquet"));
  }

  @Test
  void erasesFromAWarehouseOfFormat1(@TempDir Path folder) throws SQLException, IOException {
    Path copy = Folders.copy(Path.of("src/test/warehouses/format-1"), folder);
    assertThat(Remains.of("coot", onDisk(copy))).isNotEmpty();
    try (Client client = new Client(copy.toString(), Map.of())) {
      List<String> log = client.run("SHOW LOG");
      client.run("ERASE FROM field.birds WHERE name = 'coot'");
      assertThat(Remains.of("coot", onDisk(copy))).isEmpty();
      assertThat(client.run("ERASE FROM notes WHERE n >= 3"))
          .anyMatch(line -> line.startsWith("not erased|commit ") && line.contains("format 1"));

      assertThat(client.run("SHOW LOG")).isEqualTo(log);
      assertThat(client.run("SELECT name FROM field.birds AT TAG first"))
          .containsExactlyInAnyOrder("heron", "stilt");
      client.run("MERGE BRANCH open; CHECK CATALOG");
      assertThat(client.run("SELECT name, ring FROM field.birds"))
          .containsExactlyInAnyOrder("heron|null", "stilt|red");
    }
  }

  @Test
  void aRefsExclusiveBytesAreWhatItsEndFrees() throws SQLException {
    try (Client client = Mounts.connect(store)) {
      client.runAll(PEOPLE);
      client.run(
          """
          CREATE BRANCH stale EXPIRES IN 0 SECONDS;
          ALTER BRANCH stale PROTECT;
          CREATE BRANCH dev;
          INSERT OVERWRITE t AT BRANCH dev VALUES (3, 'dev');
          MERGE BRANCH dev INTO stale;
          DROP BRANCH dev;
          INSERT OVERWRITE t VALUES (4, 'main');
          VACUUM CATALOG RETAIN 0 SECONDS;
          ALTER BRANCH stale UNPROTECT
          """);
      String bytes =
          client.run("SELECT exclusiveBytes FROM sys.retained WHERE refName = 'stale'").get(0);
      String dryRun = client.run("VACUUM CATALOG RETAIN 0 SECONDS DRY RUN").get(0);
      assertThat(dryRun)
          .endsWith(" files of %s bytes; would drop the expired branch stale".formatted(bytes));
      assertThat(client.run("VACUUM CATALOG RETAIN 0 SECONDS"))
          .containsExactly(
              dryRun.replace("Would delete", "Deleted").replace("would drop", "dropped"));
    }
  }
}
