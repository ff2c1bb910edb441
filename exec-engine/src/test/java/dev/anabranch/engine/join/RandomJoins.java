package dev.anabranch.engine.join;

import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.JoinKey;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.engine.plan.Plan.JoinMethod;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes plans, and works out their rows by the definition of each operator. */
record RandomJoins(Random random) {
  private static final int MAX_ROWS = 3000;

  record Relation(Plan plan, List<List<@Nullable Object>> rows) {}

  /** Positions in a left and a right row. */
  private record Pair(int left, int right, boolean nullsMatch) {
    @Nullable Boolean isEqual(List<@Nullable Object> first, List<@Nullable Object> second) {
      Object a = first.get(left);
      Object b = second.get(right);
      return (!nullsMatch && (a == null || b == null)) ? null : Objects.equals(a, b);
    }
  }

  Relation tree(int depth) {
    if (depth == 0) {
      return table(List.of(0, 1, 5, 40, 150, 400, 400).get(random.nextInt(7)));
    }
    Relation left = tree(depth - 1);
    Relation tree =
        switch (random.nextInt(8)) {
          case 0 -> counted(left);
          case 1 -> firstRows(left);
          case 2, 3, 4 -> join(left, tree(random.nextInt(depth)));
          default -> join(tree(random.nextInt(depth)), left);
        };
    return tree.rows().size() > MAX_ROWS ? left : tree;
  }

  Plan everyPair(JoinKind kind, JoinMethod method) {
    return new Plan.Join(
        kind, table(3).plan(), table(2).plan(), List.of(), Exprs.TRUE, null, method);
  }

  /** Two numbers, which are dense or far apart, and a text. */
  private Relation table(int size) {
    List<DataType> types = List.of(DataType.BIGINT, DataType.BIGINT, DataType.VARCHAR);
    int values = List.of(4, 60, 300).get(random.nextInt(3));
    boolean nulls = random.nextBoolean();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      List<@Nullable Object> row = new ArrayList<>();
      row.add((long) random.nextInt(values));
      row.add((long) random.nextInt(values) << 40);
      row.add("text " + random.nextInt(values));
      if (nulls && random.nextInt(4) == 0) {
        row.set(random.nextInt(3), null);
      }
      rows.add(row);
    }
    List<Batch> batches = new ArrayList<>();
    for (int from = 0; from < size; from += 70) {
      batches.add(Batch.of(types, rows.subList(from, Math.min(size, from + 70))));
    }
    List<String> names = List.of("dense", "sparse", "text");
    List<Field> fields =
        IntStream.range(0, 3).mapToObj(i -> new Field(names.get(i), types.get(i))).toList();
    List<Column> columns = fields.stream().map(f -> new Column(f.name(), f.type())).toList();
    return new Relation(
        new Plan.Scan(new BatchSource("t", fields, batches), List.of(0, 1, 2), columns), rows);
  }

  /** Groups by one column of each name, and counts. */
  private Relation counted(Relation input) {
    List<Column> columns = input.plan().columns();
    List<Integer> keys = Stream.of("dense", "sparse", "text").map(n -> named(input, n)).toList();
    Map<List<@Nullable Object>, Long> counts = new HashMap<>();
    input.rows().forEach(row -> counts.merge(keys.stream().map(row::get).toList(), 1L, Long::sum));
    AggregateCall count = AggregateCall.of(new Column("dense", DataType.BIGINT), "count");
    return new Relation(
        new Plan.Aggregate(input.plan(), keys.stream().map(columns::get).toList(), List.of(count)),
        counts.entrySet().stream().map(e -> concat(e.getKey(), List.of(e.getValue()))).toList());
  }

  @SuppressWarnings("unchecked")
  private Relation firstRows(Relation input) {
    List<Column> columns = input.plan().columns();
    Comparator<List<@Nullable Object>> order = Comparator.comparing(unused -> 0);
    for (int i = 0; i < columns.size(); i++) {
      int column = i;
      order =
          order.thenComparing(
              row -> (Comparable<Object>) row.get(column),
              Comparator.nullsFirst(Comparable::compareTo));
    }
    long count = random.nextInt(100);
    Plan sorted =
        new Plan.Sort(
            input.plan(), columns.stream().map(c -> new Plan.SortKey(c, false, true)).toList());
    return new Relation(
        new Plan.Limit(
            sorted,
            new Expr.Literal(2L, DataType.BIGINT),
            new Expr.Literal(count, DataType.BIGINT)),
        input.rows().stream().sorted(order).skip(2).limit(count).toList());
  }

  private Relation join(Relation left, Relation right) {
    JoinKind kind = JoinKind.values()[random.nextInt(JoinKind.values().length)];
    boolean small = left.rows().size() <= 40 && kind != JoinKind.FULL;
    JoinMethod method = JoinMethod.values()[random.nextInt(small ? 3 : 2)];
    List<Pair> keys = pairs(left, right, List.of(0, 1, 1, 1, 2).get(random.nextInt(5)), true);
    List<Pair> unequal = pairs(left, right, random.nextInt(3) / 2, false);
    List<Pair> tested = pairs(left, right, kind == JoinKind.MARK ? random.nextInt(3) : 0, false);
    List<Column> lefts = left.plan().columns();
    List<Column> rights = right.plan().columns();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    boolean[] matched = new boolean[right.rows().size()];
    for (List<@Nullable Object> row : left.rows()) {
      List<List<@Nullable Object>> matches = new ArrayList<>();
      for (int i = 0; i < matched.length; i++) {
        List<@Nullable Object> other = right.rows().get(i);
        if (all(keys, row, other, true) && all(unequal, row, other, false)) {
          matches.add(other);
          matched[i] = true;
        }
      }
      if (rows.size() > MAX_ROWS || (kind == JoinKind.SINGLE && matches.size() > 1)) {
        return left;
      }
      rows.addAll(rowsOf(kind, row, matches, tested, rights.size()));
    }
    for (int i = 0; kind == JoinKind.FULL && i < matched.length; i++) {
      if (!matched[i]) {
        rows.add(concat(Collections.nCopies(lefts.size(), null), right.rows().get(i)));
      }
    }
    Plan.Mark mark =
        new Plan.Mark(new Column("mark", DataType.BOOLEAN), compare("=", tested, lefts, rights));
    return new Relation(
        new Plan.Join(
            kind,
            left.plan(),
            right.plan(),
            keys.stream()
                .map(k -> new JoinKey(lefts.get(k.left), rights.get(k.right), k.nullsMatch))
                .toList(),
            compare("<>", unequal, lefts, rights),
            kind == JoinKind.MARK ? mark : null,
            method),
        rows);
  }

  private static List<List<@Nullable Object>> rowsOf(
      JoinKind kind,
      List<@Nullable Object> row,
      List<List<@Nullable Object>> matches,
      List<Pair> tested,
      int width) {
    return switch (kind) {
      case SEMI, ANTI -> matches.isEmpty() == (kind == JoinKind.ANTI) ? List.of(row) : List.of();
      case MARK -> List.of(concat(row, Collections.singletonList(mark(row, matches, tested))));
      default ->
          matches.isEmpty() && kind != JoinKind.INNER
              ? List.of(concat(row, Collections.nCopies(width, null)))
              : matches.stream().map(match -> concat(row, match)).toList();
    };
  }

  private static @Nullable Boolean mark(
      List<@Nullable Object> row, List<List<@Nullable Object>> matches, List<Pair> tested) {
    Boolean mark = false;
    for (List<@Nullable Object> match : matches) {
      if (all(tested, row, match, true)) {
        return true;
      } else if (tested.stream().noneMatch(p -> Objects.equals(p.isEqual(row, match), false))) {
        mark = null;
      }
    }
    return mark;
  }

  private static boolean all(
      List<Pair> pairs, List<@Nullable Object> left, List<@Nullable Object> right, boolean equal) {
    for (Pair pair : pairs) {
      if (!Objects.equals(pair.isEqual(left, right), equal)) {
        return false;
      }
    }
    return true;
  }

  private static Expr compare(String how, List<Pair> pairs, List<Column> left, List<Column> right) {
    return Exprs.and(
        pairs.stream().map(p -> Exprs.test(how, left.get(p.left), right.get(p.right))).toList());
  }

  private List<Pair> pairs(Relation left, Relation right, int count, boolean mayMatchNulls) {
    List<Pair> pairs = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String name = List.of("dense", "sparse", "text").get(random.nextInt(3));
      pairs.add(
          new Pair(named(left, name), named(right, name), mayMatchNulls && random.nextInt(4) == 0));
    }
    return pairs;
  }

  private int named(Relation relation, String name) {
    List<Column> columns = relation.plan().columns();
    int[] found =
        IntStream.range(0, columns.size())
            .filter(i -> columns.get(i).name().equals(name))
            .toArray();
    return found[random.nextInt(found.length)];
  }

  private static List<@Nullable Object> concat(
      List<? extends @Nullable Object> first, List<? extends @Nullable Object> second) {
    List<@Nullable Object> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }
}
