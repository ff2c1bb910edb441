package dev.anabranch.storage.scan;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.iceberg.type.ColumnSpec;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A look-up by key finds what a plain scan does. {@code -Dkeys.seeds} asks for more seeds. */
class KeyLookupTest {
  private static final int LARGE = 16_500;

  /** A type, what it is later widened to, and its values by number, in ascending order. */
  private record Kind(DataType type, DataType widened, IntFunction<Object> value) {
    Kind(DataType type, IntFunction<Object> value) {
      this(type, type, value);
    }

    /** Equal in SQL, but for 0 and 1 not bit for bit. */
    static double number(int n) {
      return n == 0 ? -0.0 : n == 1 ? 0.0 : n == 2 ? Double.NaN : n / 4.0;
    }
  }

  private static final List<Kind> KINDS =
      List.of(
          new Kind(DataType.INT, DataType.BIGINT, n -> n - 1000),
          new Kind(DataType.VARCHAR, n -> "ключ " + (1_000_000 + n)),
          new Kind(DataType.REAL, DataType.DOUBLE, n -> (float) Kind.number(n)),
          new Kind(
              DataType.decimal(9, 2), DataType.decimal(30, 2), n -> BigDecimal.valueOf(n - 500, 2)),
          new Kind(DataType.UUID, n -> new UUID((long) n << 47, n)),
          new Kind(DataType.BIGINT, n -> (long) n << 32),
          new Kind(
              DataType.decimal(38, 0),
              n ->
                  new BigDecimal(
                      BigInteger.valueOf(n / 2)
                          .shiftLeft(20)
                          .add(BigInteger.valueOf(n % 2).shiftLeft(64)))),
          new Kind(DataType.DATE, LocalDate::ofEpochDay),
          new Kind(DataType.VARBINARY, n -> ByteBuffer.allocate(4).putInt(n).array()),
          new Kind(DataType.TIMESTAMPTZ, Instant::ofEpochSecond),
          new Kind(DataType.DOUBLE, Kind::number));

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("keys.seeds", 5));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void findsWhatAScanFinds(int seed) {
    Random random = new Random(seed * 7919L);
    Kind first = KINDS.get(seed % KINDS.size());
    Kind second = KINDS.get(random.nextInt(KINDS.size()));
    List<DataType> types =
        List.of(first.type(), second.type(), DataType.VARCHAR, DataType.list(DataType.INT));
    long cacheSize = new long[] {0, 1 << 19, 1 << 26}[random.nextInt(3)];
    try (TestTable test = new TestTable(types, cacheSize, random.nextInt(3) == 0)) {
      test.inMemory = random.nextInt(4) == 0;
      IntFunction<List<Object>> row =
          n ->
              Arrays.asList(
                  n % 97 == 50 ? null : first.value().apply(n / 2),
                  second.value().apply(n % 3),
                  n % 7 == 0 ? null : "text " + n % (seed % 2 == 0 ? 100 : 100_000),
                  List.of(n));
      List<DataFile> files = new ArrayList<>(test.append(shuffled(random, 0, LARGE, row)));
      addIndex(test, "pair", 1, 2);
      addIndex(test, "late", 2, 1);
      if (random.nextBoolean()) {
        addIndex(test, "single", 1);
      }
      files.addAll(
          test.append(rows(LARGE / 2, 2 * LARGE, row), rows(2 * LARGE, 2 * LARGE + 500, row)));
      files.addAll(test.append(shuffled(random, 0, LARGE, row), shuffled(random, 0, 40, row)));
      files.addAll(test.append(shuffled(random, 0, 30, row)));
      for (DataFile file : files) {
        test.delete(
            file,
            random
                .longs(file.recordCount() / 10, 0, file.recordCount())
                .sorted()
                .distinct()
                .toArray());
      }
      compare(test, random);

      test.table.alter().changeType("c0", first.widened());
      test.table.alter().renameColumn("c1", "renamed");
      int added = test.table.alter().addColumn(ColumnSpec.of("added", DataType.INT)).fieldId();
      addIndex(test, "absent", added, 1);
      test.table.alter().dropConstraint("late");
      if (random.nextBoolean()) {
        test.forget();
      }
      compare(test, random);
      assertThat(Scans.rows(test.source(), Scans.request(List.of(0), equal(4, 1), 9))).isEmpty();
    }
  }

  @Test
  void manySmallFilesAreSummarized() {
    try (TestTable test = new TestTable(List.of(DataType.BIGINT), 1 << 20)) {
      addIndex(test, "key", 1);
      for (int file = 0; file < 8; file++) {
        // Each value is in two files, and within the bounds of all.
        int first = file / 2;
        test.append(rows(0, 50, n -> List.of(5L * n + first)));
      }

      for (int round = 0; round < 750; round++) {
        long value = round % 250;
        ScanRequest request = Scans.request(List.of(0), equal(0, value), 9);
        assertThat(Scans.rows(test.source(), request))
            .isEqualTo(Collections.nCopies(value % 5 == 4 ? 0 : 2, List.of(value)));
        if (round > 500 && value % 5 != 4) {
          assertThat(request.counters().read(ScanCounters.Unit.FILES)).isEqualTo(2);
        }
      }
    }
  }

  private static void addIndex(TestTable test, String name, Integer... fieldIds) {
    test.table.alter().addConstraint(new Constraint.Index(name, List.of(fieldIds)));
  }

  private static List<List<Object>> rows(int from, int to, IntFunction<List<Object>> row) {
    return IntStream.range(from, to).mapToObj(row).collect(toCollection(ArrayList::new));
  }

  private static List<List<Object>> shuffled(
      Random random, int from, int to, IntFunction<List<Object>> row) {
    List<List<Object>> rows = rows(from, to, row);
    Collections.shuffle(rows, random);
    return rows;
  }

  private static void compare(TestTable test, Random random) {
    List<Integer> fields = Scans.firstFields(test.source().fields().size());
    List<List<Object>> all = Scans.rows(test.source());
    List<List<Object>> keyed = all.stream().filter(row -> row.get(0) != null).toList();
    Map<Object, List<List<Object>>> byFirst =
        keyed.stream().collect(groupingBy(row -> canonical(row.get(0))));
    if (random.nextBoolean()) {
      test.forget();
    }
    for (int round = 0; round < 12; round++) {
      List<List<Object>> picked =
          random
              .ints(round == 0 ? 200 : 1 + random.nextInt(3), 0, keyed.size())
              // The last file holds the zeros and NaN.
              .mapToObj(at -> keyed.get(random.nextBoolean() ? at : keyed.size() - 1 - at % 25))
              .toList();
      boolean pairs = random.nextBoolean();
      Pruning condition =
          pairs
              ? new Pruning.Or(
                  picked.stream()
                      .<Pruning>map(
                          row ->
                              new Pruning.And(List.of(equal(0, row.get(0)), equal(1, row.get(1)))))
                      .toList())
              : new Pruning.In(0, picked.stream().map(row -> row.get(0)).toList());
      Set<List<Object>> expected = new HashSet<>();
      for (List<Object> row : picked) {
        byFirst.get(canonical(row.get(0))).stream()
            .filter(other -> !pairs || canonical(other.get(1)).equals(canonical(row.get(1))))
            .forEach(other -> expected.add(canonicalRow(other)));
      }
      List<List<Object>> found =
          Scans.rows(test.source(), Scans.request(fields, condition, 1 + random.nextInt(5)))
              .stream()
              .map(KeyLookupTest::canonicalRow)
              .toList();
      Set<List<Object>> distinct = new HashSet<>(found);
      assertThat(distinct.containsAll(expected)).as("%s", condition).isTrue();
      // Wide decimals that differ only in their high words hash alike.
      assertThat(found).hasSize(distinct.size()).hasSizeLessThanOrEqualTo(4 * expected.size());
      distinct.removeAll(expected);
      assertThat(distinct)
          .allMatch(
              row ->
                  byFirst.get(row.get(0)).stream()
                      .anyMatch(live -> canonicalRow(live).equals(row)));
    }
  }

  private static Pruning equal(int field, Object value) {
    return new Pruning.Compare(field, Pruning.Operator.EQUAL, value);
  }

  private static List<Object> canonicalRow(List<Object> row) {
    return row.stream().map(KeyLookupTest::canonical).toList();
  }

  private static Object canonical(Object value) {
    if (value instanceof Float || value instanceof Double) {
      return ((Number) value).doubleValue() + 0.0;
    }
    return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
  }
}
