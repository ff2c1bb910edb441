package dev.anabranch.storage.log;

import static dev.anabranch.storage.warehouse.TestWarehouses.addSchema;
import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static dev.anabranch.storage.warehouse.TestWarehouses.branch;
import static dev.anabranch.storage.warehouse.TestWarehouses.commit;
import static dev.anabranch.storage.warehouse.TestWarehouses.head;
import static dev.anabranch.storage.warehouse.TestWarehouses.state;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.HashedObjects.Kind;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.commit.ObjectBatch.NewObject;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.warehouse.TestWarehouses;
import dev.anabranch.storage.warehouse.Warehouse;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What this driver does with that which a newer one has written. */
class EvolutionTest {
  private final MemoryStore store = new MemoryStore();
  private final Warehouse warehouse = TestWarehouses.in(store);

  private NumberedLog log() {
    return NumberedLog.open(store, "", "newer", IoPool.NONE);
  }

  private void addToLastRecord(String field) {
    String key = LogLayout.recordKey(log().lastKnown().number());
    String line = new String(LogRecord.checkedLine(store.read(key)), UTF_8);
    store.put(
        key, LogRecord.withChecksum(line.replaceFirst("}$", "," + field + "}").getBytes(UTF_8)));
  }

  @Test
  void aFeatureForReadersShutsThisDriverOut() {
    addSchema(TestWarehouses.in(store), "main", "s");
    addToLastRecord("\"readerFeatures\":[\"erasure\"]");

    assertFails(SqlState.NOT_SUPPORTED, "erasure", () -> head(warehouse, "main"));
    assertFails(SqlState.NOT_SUPPORTED, "erasure", () -> TestWarehouses.in(store));
  }

  @Test
  void aFeatureForWritersLeavesItReading() {
    addSchema(TestWarehouses.in(store), "main", "s");
    addToLastRecord("\"writerFeatures\":[\"protection\"],\"unheardOf\":1");

    assertThat(state(warehouse, "main").schema("s")).isPresent();
    List<Runnable> writes =
        List.of(
            () -> addSchema(warehouse, "main", "t"),
            () -> branch(warehouse, "b", "main"),
            () -> warehouse.versions().expire(Duration.ofDays(1), false, new Cancellation()),
            () -> warehouse.emptyTails(1, Set.of(), false, new Cancellation()));
    writes.forEach(write -> assertFails(SqlState.NOT_SUPPORTED, "protection", write));
  }

  private String treeOfMain() {
    Warehouse cold = TestWarehouses.in(store);
    byte[] commit = log().objects().read(Kind.COMMIT, head(cold, "main").hash()).content();
    Hash tree = new Hash(Json.read(commit, JsonNode.class, "").get("tree").asText());
    return new String(log().objects().read(Kind.NODE, tree).content(), UTF_8);
  }

  /** Points main to a commit with this tree, and adds a word to the ref and a key to the log. */
  private void commitAsNewerDriver(String tree) {
    String commit =
        """
        {"parents":[],"generation":0,"author":"newer","time":1,"message":"","tree":"%s","changes":[]}"""
            .formatted(Hash.of(tree.getBytes(UTF_8)));
    NumberedLog log = log();
    log.objects().writeLoose(List.of(object(Kind.NODE, tree), object(Kind.COMMIT, commit)));
    String ref = "BRANCH " + Hash.of(commit.getBytes(UTF_8)) + " pinned";
    log.appendAll(
        new Cancellation(),
        state ->
            List.of(
                new LogRecord.Update("protect", "ref/main", null, ref),
                new LogRecord.Update("fetch", "remote/origin/main", null, "anything")));
  }

  private static NewObject object(Kind kind, String json) {
    return new NewObject(kind, Hash.of(json.getBytes(UTF_8)), json.getBytes(UTF_8), 0, null);
  }

  @Test
  void unknownEntriesFieldsAndKeysOutliveOurCommits() {
    TestWarehouses.createTable(warehouse);
    String gadget =
        "\"relation/\\\"public\\\".ids\":{\"type\":\"gadget\",\"name\":\"ids\",\"step\":5}";
    commitAsNewerDriver(
        treeOfMain()
            .replace("\"entries\":{", "\"entries\":{" + gadget + ",")
            .replace("\"type\":\"table\"", "\"type\":\"table\",\"owner\":\"ada\"")
            .replace("\"definition\":{", "\"definition\":{\"masks\":{\"1\":\"ALL\"},"));

    TestWarehouses.edit(warehouse, "main", TestWarehouses::append);
    commit(
        warehouse,
        "main",
        state -> {
          TableEntry t = (TableEntry) state.relation("public", "t").orElseThrow();
          TableDefinition changed = t.definition().withDefault(1, "42");
          return state.with(
              new TableEntry("public", "t", t.id(), t.handle(), changed, List.of(), t.loads()));
        });
    for (int i = 0; i < 20; i++) {
      addSchema(warehouse, "main", "s" + i);
    }

    assertThat(treeOfMain())
        .contains(gadget, "\"owner\":\"ada\"", "\"masks\":{\"1\":\"ALL\"}", "\"1\":\"42\"");
    LogMap values = log().lastKnown().values();
    assertThat(values.get("ref/main").orElseThrow()).endsWith(" pinned");
    assertThat(values.get("remote/origin/main")).contains("anything");
    assertFails(
        SqlState.NOT_SUPPORTED, "gadget", () -> state(warehouse, "main").relation("public", "ids"));
  }
}
