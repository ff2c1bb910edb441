package dev.anabranch.storage.scan;

import static dev.anabranch.storage.scan.TestTable.numbers;
import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.DataType;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A store in memory that scans take for a remote one. */
class ReadAheadTest {
  private static final long SPAN = 1L << 56;

  private final TestTable test = new TestTable(List.of(DataType.BIGINT), 1 << 20, true);
  private final AtomicInteger reads = new AtomicInteger();

  /** Row groups that hardly compress, so that the request for the footer does not bring them. */
  private static List<List<Object>> groups(int from, int to) {
    return IntStream.range(from, to)
        .boxed()
        .flatMap(group -> new Random(group).longs(8000, group * SPAN, (group + 1) * SPAN).boxed())
        .map(List::<Object>of)
        .toList();
  }

  @AfterEach
  void close() {
    test.close();
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void oneReaderHasAllWantedRowGroupsInFlightAtOnce() {
    test.append(groups(0, 1), groups(1, 2), groups(2, 3), groups(3, 4));
    Phaser allInFlight = new Phaser(3);
    test.beforeRead =
        () -> {
          if (reads.incrementAndGet() > 1) {
            allInFlight.arriveAndAwaitAdvance();
          }
        };
    ScanRequest request =
        Scans.request(List.of(0), new Pruning.Compare(0, Pruning.Operator.GREATER, SPAN), 9);
    assertThat(Scans.rows(test.source(), request)).isEqualTo(groups(1, 4));
    assertThat(reads).as("the footer and three row groups").hasValue(4);
    assertThat(request.memory().used()).isZero();

    assertThat(Scans.rows(test.source(), request)).isEqualTo(groups(1, 4));
    assertThat(reads).as("nothing that is cached").hasValue(4);
  }

  @Test
  void aSmallFileTakesOneRequest() {
    test.append(numbers(0, 8));
    test.beforeRead = reads::incrementAndGet;
    assertThat(Scans.rows(test.source(), Scans.request(List.of(0), Pruning.KEEP_ALL, 9)))
        .isEqualTo(numbers(0, 8));
    assertThat(reads).hasValue(1);
  }

  @Test
  void aFailureReachesTheReader() {
    test.append(groups(0, 1), groups(1, 2));
    test.beforeRead =
        () -> {
          if (reads.incrementAndGet() > 1) {
            throw SqlState.IO_ERROR.error("The store is down.");
          }
        };
    assertFails(SqlState.IO_ERROR, "The store is down.", () -> Scans.rows(test.source()));
  }
}
