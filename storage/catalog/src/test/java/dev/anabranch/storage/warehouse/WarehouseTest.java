package dev.anabranch.storage.warehouse;

import static dev.anabranch.storage.warehouse.TestWarehouses.addSchema;
import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static dev.anabranch.storage.warehouse.TestWarehouses.branch;
import static dev.anabranch.storage.warehouse.TestWarehouses.edit;
import static dev.anabranch.storage.warehouse.TestWarehouses.files;
import static dev.anabranch.storage.warehouse.TestWarehouses.head;
import static dev.anabranch.storage.warehouse.TestWarehouses.settings;
import static dev.anabranch.storage.warehouse.TestWarehouses.state;
import static dev.anabranch.storage.warehouse.TestWarehouses.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.Race;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarehouseTest {
  private final MemoryStore store = new MemoryStore();

  private List<String> keys(String prefix) {
    return store.list(prefix).map(ObjectStore.Listed::key).toList();
  }

  private void replace(String key, String from, String to) {
    store.put(key, new String(store.read(key), UTF_8).replace(from, to).getBytes(UTF_8));
  }

  @Test
  void writersThatTakeNoTurnsLoseNoCommit() {
    Warehouse first = TestWarehouses.in(store);
    branch(first, "b", "main");
    Race.run(
        6,
        racer -> {
          Warehouse own =
              TestWarehouses.in(
                  new ForwardingStore(store) {
                    @Override
                    public String root() {
                      return "mem:process" + racer;
                    }
                  });
          return IntStream.range(0, 25)
              .mapToObj(i -> addSchema(own, racer % 2 == 0 ? "main" : "b", racer + "." + i))
              .toList();
        });
    for (String name : List.of("main", "b")) {
      assertThat(state(first, name).entries(SchemaEntry.class)).hasSize(76);
      assertThat(head(first, name).generation()).isEqualTo(75);
    }
  }

  @Test
  void movedWarehouseIsWholeAndLeavesItsOldPlaceAlone(@TempDir Path folder) throws IOException {
    Path original = folder.resolve("original");
    try (Warehouse warehouse = Warehouse.open(settings(original.toString()))) {
      TestWarehouses.createTable(warehouse);
      edit(warehouse, "main", TestWarehouses::append);
    }
    Path moved = Files.move(original, folder.resolve("moved"));
    try (Warehouse warehouse = Warehouse.open(settings(moved.toString()))) {
      edit(warehouse, "main", TestWarehouses::append);
      VersionedTable table = table(warehouse, "main");
      assertThat(files(table))
          .hasSize(2)
          .allMatch(file -> table.io().newInputFile(file.location()).exists());
      assertThat(table.location()).startsWith(moved.toString());
    }
    assertThat(original).doesNotExist();
  }

  @Test
  void readOnlyConnectionWritesNothing() {
    Settings readOnly = new Settings("", Map.of("read_only", "true"));
    assertFails(SqlState.CANNOT_CONNECT, "no warehouse", () -> Warehouse.open(store, readOnly));
    assertThat(keys("")).isEmpty();
    TestWarehouses.createTable(TestWarehouses.in(store));
    List<String> before = keys("");
    Warehouse warehouse = Warehouse.open(store, readOnly);
    assertFails(SqlState.READ_ONLY, "read_only", () -> branch(warehouse, "b", "main"));
    assertFails(
        SqlState.READ_ONLY, "read_only", () -> edit(warehouse, "main", TestWarehouses::append));
    assertThat(keys("")).isEqualTo(before);
  }

  @Test
  void newerFormatIsRefusedByName() {
    TestWarehouses.in(store);
    replace("anabranch.json", "\"format\":2", "\"format\":3");
    List<String> before = keys("");
    assertFails(SqlState.NOT_SUPPORTED, "format 3", () -> TestWarehouses.in(store));
    assertThat(keys("")).isEqualTo(before);
  }

  @Test
  void newerRecordStopsAConnectionThatIsAlreadyOpen() {
    Warehouse warehouse = TestWarehouses.in(store);
    String json = "{\"format\":3}";
    store.put("log/0/000000000001", (json + "\n" + Hash.of(json.getBytes(UTF_8))).getBytes(UTF_8));
    assertFails(SqlState.NOT_SUPPORTED, "format 3", () -> addSchema(warehouse, "main", "s"));
  }

  @Test
  void storeThatIgnoresTheConditionIsRefused() {
    ObjectStore careless =
        new ForwardingStore(store) {
          @Override
          public boolean createIfAbsent(String key, byte[] content) {
            put(key, content);
            return true;
          }
        };
    assertFails(SqlState.CANNOT_CONNECT, "If-None-Match", () -> TestWarehouses.in(careless));
    assertThat(keys("")).isEmpty();
  }

  @Test
  void creationThatWasCutShortIsFinished() {
    TestWarehouses.in(store);
    keys("log/").forEach(store::delete);
    assertThat(TestWarehouses.in(store).versions().refs()).hasSize(1);
  }

  @Test
  void everyAlteredOrMissingFileThatIsNeededIsNamed() {
    Warehouse warehouse = TestWarehouses.in(store);
    List<String> unneeded = keys("");
    TestWarehouses.createTable(warehouse);
    List<String> needed = new ArrayList<>(keys(""));
    needed.removeAll(unneeded);
    branch(warehouse, "b", "main");
    assertThat(needed).hasSize(2);
    for (String key : needed) {
      byte[] sound = store.read(key);
      replace(key, "e", "a");
      assertFails(SqlState.DAMAGED_FILE, key, () -> table(TestWarehouses.in(store), "main"));
      store.delete(key);
      assertFails(SqlState.MISSING_FILE, key, () -> table(TestWarehouses.in(store), "main"));
      store.put(key, sound);
    }
  }

  @Test
  void hintThatMakesNoSenseIsIgnored() {
    addSchema(TestWarehouses.in(store), "main", "s");
    for (String hint : List.of("", "junk", "1", "1600\nwrong checksum")) {
      store.put("log/hint", hint.getBytes(UTF_8));
      assertThat(state(TestWarehouses.in(store), "main").schema("s")).isPresent();
    }
  }

  @ParameterizedTest
  @CsvSource({"C:/my lake,file:///C:/my lake", "//host/share,file:////host/share", "/lake,/lake"})
  void aWindowsPathIsGivenAScheme(String root, String shown) {
    ObjectStore store =
        new ForwardingStore(new MemoryStore()) {
          @Override
          public String root() {
            return root;
          }
        };
    try (Warehouse lake = TestWarehouses.in(store)) {
      TestWarehouses.createTable(lake);
      TestWarehouses.edit(lake, "main", TestWarehouses::append);
      VersionedTable table = TestWarehouses.table(lake, "main");
      assertThat(
              List.of(
                  table.location(),
                  table.properties().get("write.data.path"),
                  lake.tables().metadataLocation(table.entry()),
                  table.currentSnapshot().manifestListLocation(),
                  TestWarehouses.files(table).get(0).location()))
          .allMatch(location -> location.startsWith(shown + "/tables/"));
    }
  }
}
