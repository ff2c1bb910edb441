package dev.anabranch.storage.log;

import static dev.anabranch.storage.warehouse.TestWarehouses.addSchema;
import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static dev.anabranch.storage.warehouse.TestWarehouses.branch;
import static dev.anabranch.storage.warehouse.TestWarehouses.head;
import static dev.anabranch.storage.warehouse.TestWarehouses.state;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.StoreErrors;
import dev.anabranch.storage.warehouse.TestWarehouses;
import dev.anabranch.storage.warehouse.Warehouse;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What a writer does when the store's answer to its record is lost, late or misleading. */
class DoubtfulWriteTest {
  private final MemoryStore objects = new MemoryStore();
  private final Queue<Function<BooleanSupplier, Boolean>> faults = new ArrayDeque<>();

  /** Under another root, as if in another process, so that the two take no turns. */
  private final Warehouse other =
      TestWarehouses.in(
          new ForwardingStore(objects) {
            @Override
            public String root() {
              return "mem:other";
            }
          });

  private final Warehouse warehouse =
      TestWarehouses.in(
          new ForwardingStore(objects) {
            @Override
            public boolean createIfAbsent(String key, byte[] content) {
              BooleanSupplier write = () -> super.createIfAbsent(key, content);
              return faults.isEmpty() ? write.getAsBoolean() : faults.remove().apply(write);
            }

            @Override
            public void delete(String key) {
              throw new AssertionError("Nothing may be deleted");
            }
          });

  private final AtomicInteger drafts = new AtomicInteger();

  private static Boolean timeOut() {
    throw StoreErrors.inDoubt("the record", new IOException("timed out"));
  }

  private void commit() {
    TestWarehouses.commit(
        warehouse, "main", s -> s.with(new SchemaEntry("s" + drafts.incrementAndGet())));
  }

  private List<String> schemas() {
    return state(other, "main").entries(SchemaEntry.class).stream().map(SchemaEntry::name).toList();
  }

  @Test
  void recordThatLandedBeforeTheTimeOutIsNotAppliedTwice() {
    faults.add(write -> write.getAsBoolean() && timeOut());
    commit();
    assertThat(schemas()).containsExactly("public", "s1");
  }

  @Test
  void refusalOfOurOwnRetriedRecordIsAWin() {
    faults.add(
        write -> {
          assertThat(write.getAsBoolean()).isTrue();
          return false;
        });
    commit();
    assertThat(schemas()).containsExactly("public", "s1");
  }

  @Test
  void recordThatLandsLateIsRecognised() {
    List<BooleanSupplier> inFlight = new ArrayList<>();
    faults.add(write -> inFlight.add(write) && timeOut());
    faults.add(write -> inFlight.get(0).getAsBoolean() && write.getAsBoolean());
    commit();
    assertThat(schemas()).containsExactly("public", "s1");
  }

  @Test
  void anotherWritersRecordMeansLostAndOursCanNeverLand() {
    List<BooleanSupplier> inFlight = new ArrayList<>();
    faults.add(
        write -> inFlight.add(write) && addSchema(other, "main", "rival") != null && timeOut());
    commit();
    for (int i = 0; i < 40; i++) {
      branch(other, "b" + i, "main");
    }
    assertThat(inFlight.get(0).getAsBoolean())
        .as("a stalled write, past two checkpoints")
        .isFalse();
    assertThat(schemas()).containsExactly("public", "rival", "s2");
  }

  @Test
  void losingANumberToAnotherBranchRedoesNothing() {
    branch(other, "b", "main");
    faults.add(write -> addSchema(other, "b", "rival") != null && write.getAsBoolean());
    commit();
    assertThat(drafts).hasValue(1);
  }

  @Test
  void outcomeThatStaysUnknownIsSaidSoAndMayStillLandWhole() {
    List<BooleanSupplier> inFlight = new ArrayList<>();
    faults.add(write -> inFlight.add(write) && timeOut());
    for (int i = 0; i < 5; i++) {
      faults.add(
          write -> {
            throw SqlState.BAD_CREDENTIALS.error("The token expired.");
          });
    }
    assertFails(SqlState.OUTCOME_UNKNOWN, "sys.reflog", this::commit);
    assertThat(inFlight.get(0).getAsBoolean()).isTrue();
    assertThat(schemas()).containsExactly("public", "s1");
    assertThat(head(warehouse, "main")).isEqualTo(head(other, "main"));
  }

  @Test
  void plainRefusalIsNoDoubt() {
    faults.add(
        write -> {
          throw SqlState.DISK_FULL.error("The disk is full.");
        });
    assertFails(SqlState.DISK_FULL, "full", this::commit);
    assertThat(schemas()).containsExactly("public");
  }
}
