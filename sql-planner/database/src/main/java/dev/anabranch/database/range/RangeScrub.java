package dev.anabranch.database.range;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes out of stored ranges the values that an erasure leaves in no row. A range still holds each
 * remaining row that it held, so merges find the same overlaps.
 *
 * <pre>
 *  day = DATE '2025-03-01'             stays: other rows have that day
 *  email IN ('gone@x', 'stays@x')      email IN ('stays@x')
 *  email LIKE 'gone%'                  false: no row is left that it matches
 *  id &gt;= 7 AND id &lt;= 90                id &lt;= 90, if row 7 is erased
 * </pre>
 */
public final class RangeScrub {
  private static final Set<String> EQUAL = Set.of("=", "is not distinct from");
  private static final Set<String> UNEQUAL = Set.of("<>", "is distinct from");

  /** A test of an expression against constants. */
  private record Listed(Expr value, List<Object> constants, boolean negated) {}

  private final VersionedTable table;
  private final List<Column> columns;
  private final Set<String> suspects;
  private final QueryContext context;

  /** The tests that are not lists, and whether a remaining row passes each. */
  private final Map<Expr, Boolean> passed = new LinkedHashMap<>();

  private final Map<Expr, Set<Object>> asked = new HashMap<>();
  private final Map<Expr, Set<Object>> remaining = new HashMap<>();
  private final Map<Expr, Set<Object>> erased = new HashMap<>();

  /** What cannot be computed for some row. */
  private final Set<Expr> failed = new HashSet<>();

  /**
   * {@code columns} stand for the table's, in order.
   *
   * @param suspects texts that count as erased, though no row may have them now
   */
  public RangeScrub(
      VersionedTable table, List<Column> columns, Set<String> suspects, QueryContext context) {
    this.table = table;
    this.columns = columns;
    this.suspects = suspects;
    this.context = context;
  }

  /** What takes the place of each range that cannot stay. Both plans have the columns. */
  public Map<TableRange, TableRange> replace(
      Collection<TableRange> ranges, Plan remainingRows, Plan erasedRows) {
    Map<Integer, Column> byId = TableRange.byId(table.schema().columns(), columns);
    Map<TableRange, Expr> bound = new HashMap<>();
    for (TableRange range : ranges) {
      bound.put(
          range,
          RangeSql.fold(
              new TableRange(range.predicate(), range.columns(), null).over(byId, context),
              context));
    }
    bound.values().forEach(this::ask);
    asked.forEach(
        (value, constants) -> {
          remaining.put(value, found(value, constants, remainingRows));
          erased.put(value, found(value, constants, erasedRows));
        });
    answer(List.copyOf(passed.keySet()), remainingRows);

    Map<TableRange, TableRange> replaced = new HashMap<>();
    bound.forEach(
        (range, test) -> {
          Expr clean = clean(test, true);
          String sql = requireNonNull(range.predicate());
          if (test.equals(Exprs.TRUE)
              || !clean.equals(test)
              || sql.contains("--")
              || sql.contains("/*")) {
            boolean sameZone =
                range.zone() == null || range.zone().equals(RangeSql.zoneOf(context));
            replaced.put(
                range,
                sameZone
                    ? new RangeSql(table, columns, context).of(clean)
                    : TableRange.WHOLE_TABLE);
          }
        });
    return replaced;
  }

  private static boolean isNot(Expr test) {
    return test instanceof Expr.Call call && call.function().equals("not");
  }

  private static boolean isCompound(Expr test) {
    return test instanceof Expr.And || test instanceof Expr.Or || isNot(test);
  }

  private static @Nullable Listed asListed(Expr test) {
    if (test instanceof Expr.In in) {
      return new Listed(in.value(), in.constants(), false);
    }
    if (test instanceof Expr.Call call
        && (EQUAL.contains(call.function()) || UNEQUAL.contains(call.function()))) {
      for (int side = 0; side < 2; side++) {
        if (call.arguments().get(side) instanceof Expr.Literal literal && isListable(literal)) {
          return new Listed(
              call.arguments().get(1 - side),
              List.of(requireNonNull(literal.value())),
              UNEQUAL.contains(call.function()));
        }
      }
    }
    return null;
  }

  private static boolean isListable(Expr.Literal literal) {
    return literal.value() != null && !literal.type().kind().isNested();
  }

  /** Each constant in the test, against each of its columns of that type. */
  private static List<Listed> comparisonsIn(Expr test) {
    List<Listed> all = new ArrayList<>();
    for (Column column : Exprs.columns(test)) {
      constantsIn(test)
          .filter(literal -> literal.type().kind() == column.type().kind())
          .forEach(
              literal ->
                  all.add(
                      new Listed(
                          Exprs.cast(
                              column,
                              literal.type().kind() == TypeKind.VARCHAR
                                  ? DataType.VARCHAR
                                  : literal.type()),
                          List.of(requireNonNull(literal.value())),
                          false)));
    }
    return all;
  }

  private static Stream<Expr.Literal> constantsIn(Expr test) {
    Stream<Expr.Literal> own =
        test instanceof Expr.In in
            ? in.constants().stream().map(constant -> new Expr.Literal(constant, in.value().type()))
            : test instanceof Expr.Literal literal ? Stream.of(literal) : Stream.empty();
    return Stream.concat(
        own.filter(RangeScrub::isListable),
        test.arguments().stream().flatMap(RangeScrub::constantsIn));
  }

  private void ask(Expr test) {
    Listed listed = asListed(test);
    if (isCompound(test)) {
      test.arguments().forEach(this::ask);
    } else if (listed != null) {
      ask(listed);
      comparisonsIn(listed.value()).forEach(this::ask);
    } else if (constantsIn(test).findAny().isPresent() && !Exprs.columns(test).isEmpty()) {
      passed.put(test, true);
      comparisonsIn(test).forEach(this::ask);
    }
  }

  private void ask(Listed listed) {
    asked.computeIfAbsent(listed.value(), first -> new HashSet<>()).addAll(listed.constants());
  }

  /** Those of the constants that the value has in some row; none if it cannot be computed. */
  private Set<Object> found(Expr value, Set<Object> constants, Plan rows) {
    Plan values =
        Cells.select(
            new Plan.Filter(rows, new Expr.In(value, List.copyOf(constants), false)),
            List.of(value));
    try {
      return RangeQueries.first(
              constants.size(), new Plan.Aggregate(values, values.columns(), List.of()), context)
          .stream()
          .map(row -> comparable(requireNonNull(row.get(0))))
          .collect(toSet());
    } catch (AnabranchException e) {
      TableRange.rethrowUnlessExpressionError(e);
      failed.add(value);
      return Set.of();
    }
  }

  private static Object comparable(Object value) {
    if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    }
    if (value instanceof OffsetDateTime time) {
      return time.toInstant();
    }
    if (value instanceof Double || value instanceof Float) {
      return ((Number) value).doubleValue() + 0.0;
    }
    return value instanceof Number ? new BigDecimal(value.toString()).stripTrailingZeros() : value;
  }

  private void answer(List<Expr> tests, Plan rows) {
    try {
      List<Boolean> answers = RangeQueries.anyMatch(rows, tests, context);
      IntStream.range(0, tests.size()).forEach(i -> passed.put(tests.get(i), answers.get(i)));
    } catch (AnabranchException e) {
      TableRange.rethrowUnlessExpressionError(e);
      if (tests.size() == 1) {
        failed.addAll(tests);
      } else {
        tests.forEach(test -> answer(List.of(test), rows));
      }
    }
  }

  private static boolean holds(Map<Expr, Set<Object>> rows, Expr value, Object constant) {
    return rows.getOrDefault(value, Set.of()).contains(comparable(constant));
  }

  /** {@code positive} is false below an odd number of negations, where false widens the range. */
  private Expr clean(Expr test, boolean positive) {
    if (isCompound(test)) {
      return test.mapArguments(part -> clean(part, positive != isNot(test)));
    }
    Expr wider = positive ? Exprs.TRUE : Exprs.FALSE;
    Listed listed = asListed(test);
    if (listed == null) {
      if (failed.contains(test)) {
        return wider;
      }
      return !passed.getOrDefault(test, true) ? Exprs.FALSE : quotesErased(test) ? wider : test;
    }
    if (failed.contains(listed.value()) || quotesErased(listed.value())) {
      return wider;
    }
    List<Object> kept =
        listed.constants().stream()
            .filter(constant -> holds(remaining, listed.value(), constant))
            .toList();
    if (kept.size() == listed.constants().size()) {
      return test;
    }
    if (listed.negated()) {
      return wider;
    }
    return kept.isEmpty() ? Exprs.FALSE : new Expr.In(listed.value(), kept, false);
  }

  private boolean quotesErased(Expr test) {
    List<Listed> comparisons = comparisonsIn(test);
    return constantsIn(test)
        .map(literal -> requireNonNull(literal.value()))
        .anyMatch(
            constant ->
                ((constant instanceof String text && suspects.contains(text))
                        || comparisons.stream()
                            .anyMatch(one -> holds(erased, one.value(), constant)))
                    && comparisons.stream()
                        .noneMatch(one -> holds(remaining, one.value(), constant)));
  }
}
