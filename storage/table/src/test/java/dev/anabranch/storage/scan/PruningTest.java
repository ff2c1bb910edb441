package dev.anabranch.storage.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.Pruning.Compare;
import dev.anabranch.storage.source.Pruning.Operator;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanCounters.Unit;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.write.RandomRows;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Pruning skips what it can and changes no answer. {@code -Dpruning.seeds} asks for more. */
class PruningTest {
  private static final List<DataType> TYPES =
      List.of(
          DataType.INT,
          DataType.BIGINT,
          DataType.VARCHAR,
          DataType.decimal(9, 2),
          DataType.VARBINARY,
          DataType.DATE,
          DataType.TIMESTAMP,
          DataType.UUID,
          DataType.REAL,
          DataType.DOUBLE,
          DataType.BOOLEAN,
          DataType.decimal(38, 3));
  private static final List<String> PARTITIONS =
      List.of(
          "truncate[10] c0",
          "truncate[1000] c1",
          "truncate[2] c2",
          "truncate[50] c3",
          "truncate[1] c4",
          "month c5",
          "hour c6",
          "bucket[3] c7",
          "identity c8",
          "identity c9",
          "bucket[4] c0",
          "identity c2",
          "year c6",
          "day c5",
          "identity c7",
          "bucket[2] c3",
          "identity c0",
          "bucket[3] c2");

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("pruning.seeds", PARTITIONS.size()));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyMatchingRowIsKept(int seed) {
    Random random = new Random(seed * 7919L);
    RandomRows values = new RandomRows(seed, 12, 0.2);
    String[] partition = PARTITIONS.get(seed % PARTITIONS.size()).split(" ", -1);
    try (TestTable test = new TestTable(TYPES)) {
      test.append(values.rows(TYPES, 2));
      test.table.alter().addPartitionField(partition[0], partition[1]);
      test.append(values.rows(TYPES, 1));
      test.append(values.rows(TYPES, 3), values.rows(TYPES, 1), values.rows(TYPES, 2));
      test.table.alter().changeType("c0", DataType.BIGINT);
      test.table.alter().changeType("c8", DataType.DOUBLE);
      test.table.alter().changeType("c3", DataType.decimal(20, 2));
      List<DataType> types = test.table.columns().stream().map(field -> field.type()).toList();
      test.append(values.rows(types, 2), values.rows(types, 2));
      test.table.alter().setProperties(Map.of("write.metadata.metrics.default", "none"));
      test.append(values.rows(types, 3));

      TableSource source = test.source();
      List<List<Object>> all = Scans.rows(source);
      Conditions conditions =
          new Conditions(random, types, all, Integer.parseInt(partition[1].substring(1)));
      List<Integer> fields = List.of(0, types.size(), types.size() + 1);
      int dropped = 0;
      for (int round = 0; round < 120; round++) {
        Pruning pruning = conditions.next(2);
        List<List<Object>> kept = Scans.rows(source, Scans.request(fields, pruning, 100));
        dropped += all.size() - kept.size();
        all.stream()
            .filter(row -> conditions.holds(pruning, row))
            .map(row -> fields.stream().map(row::get).toList())
            .forEach(row -> assertThat(kept).as("%s", pruning).contains(row));
      }
      assertThat(dropped).isGreaterThan(200);
    }
  }

  private record Conditions(
      Random random, List<DataType> types, List<List<Object>> rows, int favourite) {
    Pruning next(int depth) {
      int shape = random.nextInt(depth == 0 ? 8 : 11);
      if (shape >= 8) {
        List<Pruning> parts = List.of(next(depth - 1), next(depth - 1));
        return shape == 8 ? new Pruning.And(parts) : new Pruning.Or(parts);
      }
      int field = random.nextBoolean() ? favourite : random.nextInt(types.size());
      Object value = value(field);
      if (value == null) {
        return random.nextBoolean() ? new Pruning.IsNull(field) : new Pruning.IsNotNull(field);
      }
      if (shape == 7) {
        return new Pruning.In(
            field, Stream.of(value, value(field)).filter(v -> v != null).toList());
      }
      if (shape == 6 && value instanceof String text) {
        int length = random.nextInt(text.codePointCount(0, text.length()) + 1);
        return new Compare(
            field, Operator.STARTS_WITH, text.substring(0, text.offsetByCodePoints(0, length)));
      }
      return new Compare(field, Operator.values()[shape % 6], value);
    }

    private Object value(int field) {
      Object value = rows.get(random.nextInt(rows.size())).get(field);
      if (value instanceof Double number && random.nextInt(4) == 0) {
        return -number;
      }
      return value instanceof Long number ? (Object) (number + random.nextInt(3) - 1) : value;
    }

    boolean holds(Pruning pruning, List<Object> row) {
      if (pruning instanceof Pruning.And and) {
        return and.parts().stream().allMatch(part -> holds(part, row));
      } else if (pruning instanceof Pruning.Or or) {
        return or.parts().stream().anyMatch(part -> holds(part, row));
      } else if (pruning instanceof Pruning.IsNull isNull) {
        return row.get(isNull.field()) == null;
      } else if (pruning instanceof Pruning.IsNotNull isNotNull) {
        return row.get(isNotNull.field()) != null;
      } else if (pruning instanceof Pruning.In in) {
        return in.values().stream()
            .anyMatch(v -> holds(new Compare(in.field(), Operator.EQUAL, v), row));
      }
      Compare compare = (Compare) pruning;
      Object value = row.get(compare.field());
      DataType type = types.get(compare.field());
      int order =
          Ordering.compare(Values.single(type, value), 0, Values.single(type, compare.value()), 0);
      return value != null
          && switch (compare.operator()) {
            case EQUAL -> order == 0;
            case NOT_EQUAL -> order != 0;
            case LESS -> order < 0;
            case LESS_OR_EQUAL -> order <= 0;
            case GREATER -> order > 0;
            case GREATER_OR_EQUAL -> order >= 0;
            case STARTS_WITH ->
                type.kind() == TypeKind.VARCHAR
                    && ((String) value).startsWith((String) compare.value());
          };
    }
  }

  @Test
  void whatIsPrunedIsNeverOpenedAndNothingIsListed() {
    try (TestTable test = new TestTable(List.of(DataType.DATE, DataType.INT))) {
      test.table.alter().addPartitionField("month", "c0");
      DataFile wanted = test.append(days(1, 0), days(1, 100)).get(0);
      DataFile outOfBounds = test.append(days(1, 500)).get(0);
      DataFile february = test.append(days(2, 100)).get(0);
      test.touched.clear();

      Pruning pruning =
          new Pruning.And(
              List.of(
                  new Compare(0, Operator.LESS, LocalDate.of(2024, 2, 1)),
                  new Pruning.In(1, List.of(105, 300))));
      ScanRequest request = Scans.request(List.of(1), pruning, 100);
      assertThat(Scans.rows(test.source(), request)).hasSize(20).contains(List.of(105));

      assertThat(test.opened(wanted.location())).isTrue();
      assertThat(test.opened(outOfBounds.location())).isFalse();
      assertThat(test.opened(february.location())).isFalse();
      assertThat(test.touched).noneMatch(call -> call.startsWith("list "));
      ScanCounters counters = request.counters();
      assertThat(Stream.of(Unit.FILES, Unit.ROW_GROUPS).map(counters::read))
          .containsExactly(1L, 1L);
      assertThat(Stream.of(Unit.MANIFESTS, Unit.FILES, Unit.ROW_GROUPS).map(counters::skipped))
          .containsExactly(1L, 2L, 1L);

      test.touched.clear();
      Scans.rows(test.source(), request);
      assertThat(test.touched).as("manifests are cached").hasSize(1);
    }
  }

  private static List<List<Object>> days(int month, int offset) {
    return IntStream.rangeClosed(1, 20)
        .mapToObj(day -> List.<Object>of(LocalDate.of(2024, month, day), offset + day))
        .toList();
  }
}
