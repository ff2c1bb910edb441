package dev.anabranch.database.erase;

import static java.util.stream.Collectors.joining;

import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.expression.Constants;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.erasure.Fingerprints;
import dev.anabranch.storage.erasure.RowDigest;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the fingerprints by which a transfer knows an erasure's rows again. */
final class Fingerprinter {
  /** A condition that lists more combinations is treated like any other. */
  private static final int MOST_COMBINATIONS = 100_000;

  private static final long BYTES_PER_ROW = 48;

  private final LocatedRows matching;
  private final Expr condition;
  private final QueryContext context;
  private final RowDigest digest;
  private final List<Integer> tested;
  private final LongStream.Builder keys = LongStream.builder();
  private final LongStream.Builder marks = LongStream.builder();
  private long rowCount;

  /** {@code matching} is the condition's filter over {@code named}. */
  Fingerprinter(String salt, VersionedTable named, LocatedRows matching, QueryContext context) {
    this.matching = matching;
    this.condition = ((Plan.Filter) matching.plan()).condition();
    this.context = context;
    Set<Column> read = new HashSet<>();
    addColumnsOf(matching.plan(), read);
    this.tested =
        matching.values().stream().filter(read::contains).map(matching.values()::indexOf).toList();
    this.digest = RowDigest.of(salt, named, tested);
  }

  private static void addColumnsOf(Plan plan, Set<Column> read) {
    if (!(plan instanceof Plan.Scan)) {
      Plans.expressions(plan).forEach(expression -> Exprs.addColumns(expression, read));
      plan.inputs().forEach(input -> addColumnsOf(input, read));
    }
  }

  Fingerprints take(RetainedVersions versions, VersionedTable named) {
    try (MemoryBudget.Reservation held =
        context.memory().reservation("the fingerprints of erased rows")) {
      versions.all().stream()
          .filter(version -> version.erasedCount() > 0)
          .forEach(version -> add(version, held));
      List<Map<Integer, Object>> listed = combinationsOf(condition);
      boolean isList =
          listed != null && listed.stream().allMatch(values -> values.size() == tested.size());
      if (listed != null && isList) {
        listed.forEach(values -> add(values, named));
      }
      long newest = newestOf(versions.commits().stream());
      long seen =
          newestOf(
              versions.commits().stream()
                  .filter(
                      commit ->
                          versions.in(commit).values().stream()
                              .anyMatch(version -> version.erasedCount() > 0)));
      return new Fingerprints(
          digest,
          Math.max(Micros.of(Instant.now()), newest + 1),
          seen == 0 ? newest : seen,
          digest.hash(describe(condition)),
          isList,
          keys.build().sorted().distinct().toArray(),
          marks.build().sorted().distinct().toArray());
    }
  }

  private static long newestOf(Stream<Commit> commits) {
    return commits.mapToLong(commit -> Micros.of(commit.time())).max().orElse(0);
  }

  private void add(StoredVersion version, MemoryBudget.Reservation held) {
    List<Integer> key = digest.keyIn(version.table());
    List<Integer> mark = digest.markIn(version.table());
    List<Integer> read = Stream.concat(key.stream(), mark.stream()).distinct().toList();
    LocatedRows rows = version.erasedRows();
    StoredVersion.forEach(
        rows,
        rows.values(read),
        context,
        (batch, row) -> {
          IntFunction<@Nullable String> texts =
              position ->
                  RowDigest.textOf(
                      batch.column(TableSource.HIDDEN_FIELDS.size() + read.indexOf(position)), row);
          Optional.ofNullable(digest.hash(key, texts)).ifPresent(keys::add);
          Optional.ofNullable(digest.hash(mark, texts)).ifPresent(marks::add);
          held.resize(++rowCount * BYTES_PER_ROW);
        });
  }

  /** The values that the condition asks for stand for the rows that were deleted before. */
  private void add(Map<Integer, Object> values, VersionedTable named) {
    Long hash =
        digest.hash(
            digest.testsKey() ? digest.keyIn(named) : digest.markIn(named),
            position ->
                RowDigest.textOf(values.get(position), matching.values().get(position).type()));
    Optional.ofNullable(hash).ifPresent(digest.testsKey() ? keys::add : marks::add);
  }

  /** For a condition of equalities, the values that meet it, by position. Null for any other. */
  private @Nullable List<Map<Integer, Object>> combinationsOf(Expr test) {
    if (test instanceof Expr.In in) {
      return valuesOf(
          in.value(),
          in.constants().stream()
              .<Expr>map(one -> new Expr.Literal(one, in.value().type()))
              .toList());
    }
    if (test instanceof Expr.Call call && call.function().equals("=")) {
      List<Expr> sides = call.arguments();
      int column = Exprs.columns(sides.get(0)).isEmpty() ? 1 : 0;
      return valuesOf(sides.get(column), List.of(sides.get(1 - column)));
    }
    boolean isAnd = test instanceof Expr.And;
    if (!isAnd && !(test instanceof Expr.Or)) {
      return null;
    }
    List<Map<Integer, Object>> all = new ArrayList<>(isAnd ? List.of(Map.of()) : List.of());
    for (Expr part : test.arguments()) {
      List<Map<Integer, Object>> some = combinationsOf(part);
      if (some == null || (isAnd && (long) some.size() * all.size() > MOST_COMBINATIONS)) {
        return null;
      }
      if (isAnd) {
        all = product(all, some);
      } else {
        all.addAll(some);
      }
    }
    return all;
  }

  private static List<Map<Integer, Object>> product(
      List<Map<Integer, Object>> left, List<Map<Integer, Object>> right) {
    List<Map<Integer, Object>> all = new ArrayList<>();
    for (Map<Integer, Object> one : left) {
      for (Map<Integer, Object> other : right) {
        Map<Integer, Object> both = new HashMap<>(one);
        both.putAll(other);
        if (both.entrySet().containsAll(one.entrySet())) {
          all.add(both);
        }
      }
    }
    return all;
  }

  private @Nullable List<Map<Integer, Object>> valuesOf(Expr tested, List<Expr> constants) {
    // A narrow integer is widened for the comparison, and has the same text.
    Expr column =
        tested instanceof Expr.Cast cast
                && cast.type().kind() == TypeKind.BIGINT
                && cast.value().type().kind() == TypeKind.INT
            ? cast.value()
            : tested;
    int position = column instanceof Column own ? matching.values().indexOf(own) : -1;
    if (position < 0 || constants.stream().anyMatch(one -> !Exprs.columns(one).isEmpty())) {
      return null;
    }
    List<Map<Integer, Object>> all = new ArrayList<>();
    for (Expr constant : constants) {
      Object value =
          Constants.evaluate(
              new Expr.Cast(constant, column.type(), Expr.Cast.Mode.TRY), context.evaluation());
      if (value != null) {
        all.add(Map.of(position, value));
      }
    }
    return all;
  }

  /** The same text in each warehouse, whatever it calls the columns. */
  private static String describe(Expr expression) {
    String head =
        expression instanceof Expr.Literal literal
            ? String.valueOf(RowDigest.textOf(literal.value(), literal.type()))
            : expression instanceof Expr.Call call
                ? call.function()
                : expression instanceof Expr.In in
                    ? in.constants().toString()
                    : expression.getClass().getSimpleName();
    return expression.arguments().stream()
        .map(Fingerprinter::describe)
        .collect(joining(",", head + "(", ")"));
  }
}
