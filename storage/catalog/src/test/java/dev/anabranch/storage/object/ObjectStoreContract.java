package dev.anabranch.storage.object;

import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.glob.FileGlob;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.warehouse.TestWarehouses;
import dev.anabranch.storage.warehouse.Warehouse;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every kind of store must do. */
public abstract class ObjectStoreContract {
  private static final int RACERS = 4;

  private Settings settings;
  private ObjectStore store;

  /** The settings of a location that holds nothing. */
  protected abstract Settings newLocation();

  @BeforeEach
  void open() {
    settings = newLocation();
    store = ObjectStores.open(settings.location(), settings);
  }

  @AfterEach
  void close() {
    store.close();
  }

  private List<String> keys(String prefix) {
    try (Stream<ObjectStore.Listed> listed = store.list(prefix)) {
      return listed.map(ObjectStore.Listed::key).sorted().toList();
    }
  }

  @Test
  void objectIsWrittenReplacedAndDeleted() {
    String key = "a b/까치+%20.txt";
    store.put(key, new byte[] {1});
    store.put(key, new byte[] {2, 3});
    assertThat(store.read(key)).containsExactly(2, 3);
    assertThat(store.size(key)).hasValue(2);
    assertThat(keys("")).containsExactly(key);
    store.delete(key);
    store.delete(key);
    assertThat(store.find(key)).isEmpty();
    assertThat(store.size(key)).isEmpty();
  }

  @Test
  void missingObjectIsNamed() {
    assertFails(SqlState.MISSING_FILE, store.locationOf("x"), () -> store.read("x"));
    assertFails(
        SqlState.MISSING_FILE,
        store.locationOf("x"),
        () -> store.open("x").readFully(0, new byte[1], 0, 1));
  }

  @Test
  void largeObjectIsStreamedAndReadInRanges() throws IOException {
    byte[] content = new byte[9 * 1024 * 1024];
    new Random(1).nextBytes(content);
    try (OutputStream out = store.create("data/big")) {
      out.write(content[0]);
      out.write(content, 1, content.length - 1);
    }
    assertThat(Arrays.mismatch(store.read("data/big"), content)).isEqualTo(-1);
    try (ObjectStore.Reader reader = store.open("data/big")) {
      byte[] range = new byte[12];
      int start = content.length - 10;
      reader.readFully(start, range, 2, 10);
      assertThat(range).endsWith(Arrays.copyOfRange(content, start, content.length));
      assertFails(SqlState.DAMAGED_FILE, "data/big", () -> reader.readFully(start, range, 0, 11));
      assertFails(
          SqlState.DAMAGED_FILE, "data/big", () -> reader.readFully(start + 99, range, 0, 1));
    }
  }

  @Test
  void listingFindsKeysByPrefixAtAnyDepth() {
    List.of("in/a1", "in/a2/deep", "in/b", "inside").forEach(key -> store.put(key, new byte[0]));
    assertThat(keys("in/a")).containsExactly("in/a1", "in/a2/deep");
    assertThat(keys("in/")).containsExactly("in/a1", "in/a2/deep", "in/b");
    assertThat(keys("in")).hasSize(4);
    assertThat(keys("out/")).isEmpty();
  }

  @Test
  void folderIsListedOneLevelDeep() {
    List.of("in/a1", "in/a2/deep/er", "in/a3", "in/b").forEach(key -> store.put(key, new byte[0]));

    FolderListing listing = store.listFolder("in/a", key -> !key.equals("in/a3"));

    assertThat(listing.files()).map(ObjectStore.Listed::key).containsExactly("in/a1");
    assertThat(listing.folders()).containsExactly(new FolderListing.Folder("in/a2/", false));
    assertThat(store.listFolder("in/b/", key -> true).files()).isEmpty();
    assertThat(store.listFolder("out/", key -> true).files()).isEmpty();
    assertThat(store.describe("in/a2")).isEmpty();
  }

  @Test
  void globsFindFilesAndFolders() {
    List.of("a.csv", "in/b.csv", "in/x/c.csv", "in/x/d.txt", "in/_tmp/e.csv", "inner/f.csv")
        .forEach(key -> store.put(key, new byte[1]));

    assertThat(glob("*.csv")).containsExactly("a.csv");
    assertThat(glob("in*/*.csv")).containsExactly("in/b.csv", "inner/f.csv");
    assertThat(glob("i?/**/*.csv")).containsExactly("in/b.csv", "in/x/c.csv");
    assertThat(glob("in")).containsExactly("in/b.csv", "in/x/c.csv", "in/x/d.txt");
    assertThat(glob("a.csv")).containsExactly("a.csv");
    assertThat(glob("absent")).isEmpty();
  }

  private List<String> glob(String rest) {
    return new FileGlob(store.root(), rest)
        .find(store).stream().map(ObjectStore.Listed::key).toList();
  }

  @Test
  void listedVersionIsReadOrNothing() {
    store.put("in/a", new byte[] {1, 1});
    ObjectStore.Listed listed = store.listFolder("in/", key -> true).files().get(0);
    assertThat(store.describe("in/a").orElseThrow().version()).isEqualTo(listed.version());
    byte[] read = new byte[2];

    try (ObjectStore.Reader reader = store.open(listed)) {
      reader.readFully(0, read, 0, 1);
      assertThat(read).startsWith(1);
      store.put("in/a", new byte[] {2, 2});
      assertFails(SqlState.SOURCE_CHANGED, "in/a", () -> reader.readFully(1, read, 1, 1));
    }
    Runnable readAgain =
        () -> {
          try (ObjectStore.Reader reader = store.open(listed)) {
            reader.readFully(1, read, 1, 1);
          }
        };
    store.put("in/a", new byte[] {3});
    assertFails(SqlState.SOURCE_CHANGED, "in/a", readAgain);
    store.delete("in/a");
    assertFails(SqlState.SOURCE_CHANGED, "in/a", readAgain);
  }

  @Test
  void stagedObjectIsSeenWholeOrNotAtAll() throws IOException {
    store.put("out/a", new byte[] {1});
    try (StagedObject abandoned = store.stage("out/a")) {
      // More than one part of an upload to S3.
      abandoned.content().write(new byte[9 * 1024 * 1024]);
      abandoned.content().flush();
      assertThat(glob("out/*")).containsExactly("out/a");
      assertThat(store.read("out/a")).containsExactly(1);
    }
    assertThat(store.read("out/a")).containsExactly(1);

    for (String key : List.of("out/a", "new/b")) {
      try (StagedObject staged = store.stage(key)) {
        staged.content().write(new byte[] {2, 3});
        staged.publish();
      }
      assertThat(store.read(key)).containsExactly(2, 3);
    }
    assertThat(keys("")).containsExactly("new/b", "out/a");
  }

  @Test
  void keyCannotLeaveTheRoot() {
    assertFails(SqlState.INVALID_NAME, "outside", () -> store.put("a/../../b", new byte[0]));
    assertFails(SqlState.INVALID_NAME, "outside", () -> store.find("/b"));
  }

  @Test
  void oneOfManyRacersCreatesAKey() {
    for (int round = 0; round < 5; round++) {
      String key = "race/" + round;
      List<Boolean> won =
          Race.run(RACERS, racer -> store.createIfAbsent(key, new byte[] {(byte) racer}));
      assertThat(won).containsOnlyOnce(true);
      assertThat(store.read(key)).containsExactly(won.indexOf(true));
    }
    assertThat(keys("")).hasSize(5);
  }

  @Test
  void warehouseIsCreatedOnceAndSeenByTheNextConnection() {
    Race.run(
        2,
        racer -> {
          try (Warehouse warehouse = Warehouse.open(settings)) {
            return TestWarehouses.addSchema(warehouse, "main", "s" + racer);
          }
        });
    try (Warehouse warehouse = Warehouse.open(settings)) {
      TestWarehouses.createTable(warehouse);
      TestWarehouses.edit(warehouse, "main", TestWarehouses::append);
    }
    try (Warehouse warehouse = Warehouse.open(settings)) {
      assertThat(TestWarehouses.state(warehouse, "main").entries(SchemaEntry.class)).hasSize(3);
      assertThat(TestWarehouses.files(TestWarehouses.table(warehouse, "main"))).hasSize(1);
    }
  }

  @Test
  void folderThatHoldsSomethingElseIsLeftAlone() {
    store.put("photos/cat.jpg", new byte[1]);
    assertFails(SqlState.CANNOT_CONNECT, "photos/cat.jpg", () -> Warehouse.open(settings));
    assertThat(keys("")).containsExactly("photos/cat.jpg");
  }
}
