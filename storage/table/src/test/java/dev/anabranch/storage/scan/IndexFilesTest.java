package dev.anabranch.storage.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.parquet.FooterChecksum;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.type.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a look-up reads in a new process, and what becomes of index files. */
class IndexFilesTest {
  private static final int ROWS = 100_000;
  private static final List<List<Object>> RANDOM = randomRows();

  private final TestTable test = new TestTable(List.of(DataType.VARCHAR, DataType.BIGINT), 1 << 26);

  private static List<List<Object>> randomRows() {
    Random random = new Random(1);
    return LongStream.range(0, ROWS)
        .mapToObj(
            n ->
                List.<Object>of(
                    new UUID(random.nextLong(), random.nextLong()).toString(), n * 0x9E3779B9L))
        .toList();
  }

  @BeforeEach
  void leaveMemory() {
    test.inMemory = false;
  }

  @AfterEach
  void close() {
    test.close();
  }

  private void addKey(int fieldId) {
    test.table.alter().addConstraint(new Constraint.Unique("key" + fieldId, List.of(fieldId)));
  }

  private List<String> indexFiles() {
    try (Stream<ObjectStore.Listed> all = test.objects.list("tables/")) {
      return all.map(ObjectStore.Listed::key).filter(key -> key.endsWith(".keys")).toList();
    }
  }

  private void assertFinds(int field, int row) {
    Pruning key = new Pruning.Compare(field, Pruning.Operator.EQUAL, RANDOM.get(row).get(field));
    assertThat(Scans.rows(test.source(), Scans.request(List.of(0, 1), key, 100)))
        .containsExactly(RANDOM.get(row));
  }

  @Test
  void aNewProcessReadsABlockAndAPageOfEachColumn() {
    addKey(1);
    addKey(2);
    long size = test.append(RANDOM).get(0).fileSizeInBytes();
    assertThat(indexFiles())
        .as("none for the sorted column")
        .singleElement()
        .asString()
        .endsWith(".parquet.1.keys");

    for (int field : List.of(0, 1)) {
      test.forget();
      assertFinds(field, 77_777);
      assertThat(test.bytesRead.get()).isLessThan(size / 7);
      test.bytesRead.set(0);
      assertFinds(field, 77_777);
      assertThat(test.bytesRead).hasValue(0);
    }

    test.forget();
    Pruning absent = new Pruning.In(0, List.of("8 is no key"));
    assertThat(Scans.rows(test.source(), Scans.request(List.of(0, 1), absent, 100))).isEmpty();
    assertThat(test.bytesRead.get()).as("the directory and a block").isBetween(16_384L, 20_000L);
  }

  @Test
  void aLookUpIndexesAFileThatCameBeforeItsKey() {
    test.append(RANDOM);
    addKey(1);
    assertThat(indexFiles()).isEmpty();
    assertFinds(0, 5);
    assertThat(indexFiles()).hasSize(1);
  }

  @Test
  void aDamagedIndexIsRebuilt() {
    addKey(1);
    test.append(RANDOM.subList(0, 20_000));
    test.append(RANDOM.subList(20_000, 40_000));
    String key = indexFiles().get(0);
    byte[] sound = test.objects.read(key).clone();
    List<byte[]> damaged =
        new ArrayList<>(
            List.of(
                new byte[0],
                Arrays.copyOf(sound, sound.length - 1),
                new byte[sound.length],
                test.objects.read(indexFiles().get(1))));
    for (int at : List.of(4, sound.length / 2, sound.length - 30, sound.length - 1)) {
      byte[] flipped = sound.clone();
      flipped[at] ^= 1;
      damaged.add(flipped);
    }
    for (byte[] content : damaged) {
      test.objects.put(key, content);
      test.forget();
      IntStream.range(0, 200).forEach(row -> assertFinds(0, row * 200));
      assertThat(test.objects.read(key)).isEqualTo(sound);
    }
  }

  @Test
  void threadsShareACacheThatIsTooSmall() {
    try (TestTable small = new TestTable(List.of(DataType.VARCHAR, DataType.BIGINT), 1 << 20)) {
      small.table.alter().addConstraint(new Constraint.Unique("key", List.of(1)));
      for (int from = 0; from < 40_000; from += 5000) {
        small.append(RANDOM.subList(from, from + 5000));
      }
      IntStream.range(0, 2000)
          .parallel()
          .forEach(
              n -> {
                // A scan brings in whole columns, which are off the heap and are freed when
                // evicted.
                if (n % 200 == 0) {
                  assertThat(
                          Scans.rows(
                              small.source(),
                              Scans.request(List.of(0), Pruning.KEEP_ALL, 4096),
                              row -> row % 4096 == 0))
                      .hasSize(10);
                }
                List<Object> row = RANDOM.get(n * 7919 % 40_000);
                Pruning key = new Pruning.In(0, List.of(row.get(0)));
                assertThat(Scans.rows(small.source(), Scans.request(List.of(0, 1), key, 9)))
                    .containsExactly(row);
              });
      assertThat(small.cachedBytes()).isBetween(1L, 1L << 20);
    }
  }

  @Test
  void aSelectiveFilterReadsOnlyItsPages() {
    long size = test.append(RANDOM).get(0).fileSizeInBytes();
    test.forget();
    assertThat(lastRows()).hasSizeBetween(10, ROWS / 5).endsWith(RANDOM.get(ROWS - 1));
    assertThat(test.bytesRead.get()).isLessThan(size / 5);
  }

  @Test
  void damagedPageIndexesAreIgnored() {
    DataFile file = test.append(RANDOM).get(0);
    String key = file.location().substring(file.location().indexOf("tables/"));
    byte[] bytes = test.objects.read(key).clone();
    int footer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
    bytes[bytes.length - 8 - footer - FooterChecksum.SIZE - 150] ^= 1;
    test.objects.put(key, bytes);
    test.forget();
    assertThat(lastRows()).hasSize(ROWS);
  }

  private List<List<Object>> lastRows() {
    Pruning last =
        new Pruning.Compare(1, Pruning.Operator.GREATER_OR_EQUAL, RANDOM.get(ROWS - 10).get(1));
    return Scans.rows(test.source(), Scans.request(List.of(0, 1), last, 1000));
  }
}
