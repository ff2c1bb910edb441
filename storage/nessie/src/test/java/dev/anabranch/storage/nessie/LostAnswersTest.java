package dev.anabranch.storage.nessie;

import static dev.anabranch.storage.warehouse.TestWarehouses.addSchema;
import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static dev.anabranch.storage.warehouse.TestWarehouses.createTable;
import static dev.anabranch.storage.warehouse.TestWarehouses.edit;
import static dev.anabranch.storage.warehouse.TestWarehouses.files;
import static dev.anabranch.storage.warehouse.TestWarehouses.head;
import static dev.anabranch.storage.warehouse.TestWarehouses.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.nessie.Gateway.Answer;
import dev.anabranch.storage.object.Race;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.warehouse.TestWarehouses;
import dev.anabranch.storage.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.projectnessie.model.Branch;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Namespace;
import org.projectnessie.model.Operation;

/** A commit lands once or not at all, whichever of its requests fails, and says which. */
@Tag("servers")
class LostAnswersTest {
  private static final Answer TIME_OUT = new Answer(504, "");

  private final Nessie nessie = Nessie.empty();
  private Gateway gateway;
  private Warehouse direct;
  private Warehouse behind;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    gateway = new Gateway(request -> request.forwardTo(nessie));
    direct = Warehouse.open(new Settings(folder.toString(), Map.of("nessie.uri", nessie.uri())));
    behind = Warehouse.open(new Settings(folder.toString(), Map.of("nessie.uri", gateway.uri())));
    createTable(behind);
  }

  @AfterEach
  void close() {
    direct.close();
    behind.close();
    gateway.close();
  }

  private void append() {
    edit(behind, "main", TestWarehouses::append);
  }

  private void commitAsAnotherProgram() throws IOException {
    nessie
        .api()
        .commitMultipleOperations()
        .branch((Branch) nessie.api().getReference().refName("main").get())
        .commitMeta(CommitMeta.fromMessage("Theirs"))
        .operation(Operation.Put.of(ContentKey.of("theirs"), Namespace.of("theirs")))
        .commit();
  }

  /** Has the first request that moves a branch answered so. */
  private void onFirstAssign(Gateway.Handler handler) {
    AtomicInteger seen = new AtomicInteger();
    gateway.answer(
        request ->
            request.line().startsWith("PUT") && seen.getAndIncrement() == 0
                ? handler.handle(request)
                : request.forwardTo(nessie));
  }

  @Test
  void anyOneRequestMayFailBeforeOrAfterItTakesEffect() {
    gateway.takeRequests();
    append();
    int requests = gateway.takeRequests().size();
    assertThat(requests).isEqualTo(9);
    int landed = 1;
    for (int failing = 0; failing < requests; failing++) {
      for (Answer answer : List.of(TIME_OUT, Answer.NONE)) {
        for (boolean arrives : List.of(false, true)) {
          AtomicInteger untilFault = new AtomicInteger(failing);
          gateway.answer(
              request -> {
                boolean fails = untilFault.getAndDecrement() == 0;
                Answer real = fails && !arrives ? answer : request.forwardTo(nessie);
                return fails ? answer : real;
              });
          try {
            append();
            landed++;
          } catch (AnabranchException e) {
            assertThat(e.state()).as(e.getMessage()).isEqualTo(SqlState.IO_ERROR);
            assertThat(e).hasMessageContainingAll(gateway.uri(), "Nothing was changed");
          }
          assertThat(files(table(direct, "main"))).hasSize(landed);
          assertThat(head(direct, "main").generation()).isEqualTo(landed + 1);
        }
      }
    }
    assertThat(direct.versions().refs()).extracting(Ref::name).containsExactly("main");
  }

  @Test
  void aCommitWhoseAnswerIsLostIsFoundBelowLaterOnes() {
    onFirstAssign(
        request -> {
          request.forwardTo(nessie);
          commitAsAnotherProgram();
          return TIME_OUT;
        });
    append();
    assertThat(head(direct, "main").generation()).isEqualTo(3);
    assertThat(files(table(direct, "main"))).hasSize(1);
  }

  @Test
  void aSwapThatSomethingOnTheWaySentTwiceIsNoLostRace() {
    onFirstAssign(
        request -> {
          request.forwardTo(nessie);
          return request.forwardTo(nessie);
        });
    addSchema(behind, "main", "s");
    assertThat(head(direct, "main").generation()).isEqualTo(2);
  }

  @Test
  void aCommitToAnotherKeyIsSeenBeforeOursLands() throws IOException {
    onFirstAssign(
        request -> {
          commitAsAnotherProgram();
          return request.forwardTo(nessie);
        });
    append();
    assertThat(head(direct, "main~1").message()).isEqualTo("Theirs");
    assertThat(TestWarehouses.state(direct, "main").schema("theirs")).isPresent();
    assertThat(nessie.api().getAllReferences().stream()).hasSize(1);
  }

  /** With two addresses, the writers take no turns, as if they were two processes. */
  @Test
  void writersThatRaceInTheServerLoseNoCommit() {
    Race.run(
        2,
        racer ->
            IntStream.range(0, 8)
                .mapToObj(i -> addSchema(racer == 0 ? direct : behind, "main", "s" + racer + i))
                .toList());
    assertThat(TestWarehouses.state(direct, "main").entries(SchemaEntry.class)).hasSize(17);
    assertThat(head(behind, "main").generation()).isEqualTo(17);
  }

  @Test
  void anOutcomeThatStaysUnknownIsReportedSoAndItsFilesAreKept() {
    onFirstAssign(
        request -> {
          request.forwardTo(nessie);
          gateway.answer(later -> TIME_OUT);
          return TIME_OUT;
        });
    assertFails(SqlState.OUTCOME_UNKNOWN, gateway.uri(), this::append);
    assertThat(files(table(direct, "main"))).hasSize(1);
  }
}
