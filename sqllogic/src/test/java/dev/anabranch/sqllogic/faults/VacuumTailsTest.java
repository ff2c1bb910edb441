package dev.anabranch.sqllogic.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.StoreErrors;
import dev.anabranch.storage.warehouse.Warehouse;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a vacuum and a check do with rows that are in the log, and with their flushes. */
class VacuumTailsTest {
  private static final String VACUUM = "VACUUM CATALOG RETAIN 0 SECONDS";
  private static final String SECRET = "Qz7secretXk";
  private static final Pattern PACKED_ROWS = Pattern.compile("\"data\":\"([^\"]*)\"");

  private final MemoryStore store = new MemoryStore();
  private volatile boolean flushFails;
  private Client db;

  @BeforeEach
  void open() throws SQLException {
    db =
        Mounts.connectInMemory(
            new ForwardingStore(store) {
              @Override
              public OutputStream create(String key) {
                if (flushFails) {
                  throw StoreErrors.of("write", key, new IOException("timed out"));
                }
                return super.create(key);
              }
            });
    db.run("CREATE TABLE t (id INT PRIMARY KEY, note VARCHAR)");
    db.run("INSERT INTO t VALUES (1, 'a'), (2, '" + SECRET + "'); INSERT INTO t VALUES (3, 'c')");
  }

  @AfterEach
  void close() throws SQLException {
    db.close();
  }

  private List<String> filesWithTheSecret() {
    List<String> keys = new ArrayList<>();
    Image.of(store)
        .files()
        .forEach(
            (key, content) -> {
              String text = new String(content, ISO_8859_1);
              Stream<String> rows =
                  PACKED_ROWS
                      .matcher(text)
                      .results()
                      .map(
                          found ->
                              new String(Base64.getDecoder().decode(found.group(1)), ISO_8859_1));
              if (Stream.concat(Stream.of(text), rows).anyMatch(part -> part.contains(SECRET))) {
                keys.add(key);
              }
            });
    return keys;
  }

  private void assertAnotherProcessReads(String query, String... rows) throws SQLException {
    try (Client other = Mounts.connect(store)) {
      assertThat(other.run(query)).containsExactly(rows);
      assertThat(other.run("CHECK CATALOG").get(0)).contains("All is sound");
    }
  }

  private Collection<String> flushes() {
    try (Warehouse copy =
        Warehouse.open(Image.of(store).inMemory(), new Settings("mem:", Map.of()))) {
      return copy.flushLog().startingWith(Flush.KEYS).values();
    }
  }

  @Test
  void aDeletedRowIsThenInNoFile() throws SQLException {
    db.run("DELETE FROM t WHERE id = 2");
    assertThat(filesWithTheSecret()).hasSize(1).allMatch(key -> key.startsWith("log/"));
    Image before = Image.of(store);

    String forecast = db.run(VACUUM + " DRY RUN").get(0);
    assertThat(Image.of(store).files()).usingRecursiveComparison().isEqualTo(before.files());
    String report = db.run(VACUUM).get(0);

    assertThat(report)
        .contains("from 3 log records")
        .isEqualTo(forecast.replace("Would delete", "Deleted"));
    assertThat(filesWithTheSecret()).isEmpty();
    assertAnotherProcessReads("SELECT id FROM t ORDER BY id", "1", "3");
    assertThat(db.run("SELECT count(*) FROM sys.log")).containsExactly("5");
    assertThat(db.run(VACUUM)).containsExactly("true|Deleted 0 files of 0 bytes");
  }

  @Test
  void theUsualRetentionEmptiesNothing() throws SQLException {
    db.run("DELETE FROM t WHERE id = 2; VACUUM CATALOG");
    assertAnotherProcessReads("SELECT note FROM t AT REF main~2 WHERE id = 2", SECRET);
  }

  @Test
  void aMergeBaseKeepsItsTail() throws SQLException {
    db.run(
        "CREATE BRANCH b; DELETE FROM t AT BRANCH b WHERE id = 2; UPDATE t SET note = 'z' WHERE id = 1");
    db.run(VACUUM);
    assertAnotherProcessReads("SELECT count(*) FROM t AT REF main~1", "3");
    try (Client other = Mounts.connect(store)) {
      other.run("MERGE BRANCH b");
    }
    assertAnotherProcessReads("SELECT note FROM t ORDER BY id", "z", "c");
  }

  @Test
  void aTailThatCannotBeFlushedStaysUntilTheHorizonPassesItsFlush() throws SQLException {
    db.run("DELETE FROM t WHERE id = 2");
    flushFails = true;
    db.run(VACUUM);
    flushFails = false;
    assertAnotherProcessReads("SELECT id FROM t ORDER BY id", "1", "3");

    db.run("FLUSH CATALOG; VACUUM CATALOG");
    assertThat(filesWithTheSecret()).hasSize(1);
    db.run(VACUUM);
    assertThat(filesWithTheSecret()).isEmpty();
    assertAnotherProcessReads("SELECT id FROM t ORDER BY id", "1", "3");
  }

  @Test
  void theFlushesOfExpiredStatesAreDropped() throws SQLException {
    db.run("FLUSH CATALOG; INSERT INTO t VALUES (4, 'd'); FLUSH CATALOG; CREATE TAG kept");
    db.run("INSERT INTO t VALUES (5, 'e'); FLUSH CATALOG");
    assertThat(flushes()).hasSize(3);
    db.run(VACUUM);
    assertThat(flushes()).hasSize(2);
    assertAnotherProcessReads("SELECT max(id) FROM t AT TAG kept", "4");
  }

  @Test
  void aCheckReadsBothFormsOfAFlushedState() throws SQLException {
    Set<String> written = Image.of(store).files().keySet();
    db.run("FLUSH CATALOG");
    Image flushed = Image.of(store);
    List<String> files =
        flushed.files().keySet().stream().filter(key -> key.startsWith("tables/")).toList();
    assertThat(files).anyMatch(written::contains).anyMatch(key -> !written.contains(key));
    for (String key : files) {
      store.delete(key);
      db.assertFails("CHECK CATALOG AT BRANCH main", "58P01", key);
      store.put(key, flushed.files().get(key));
    }
    String record =
        filesWithTheSecret().stream().filter(key -> key.startsWith("log/")).findAny().orElseThrow();
    store.put(record, new byte[] {1});
    db.assertFails("CHECK CATALOG AT BRANCH main", "58001", record);
  }
}
