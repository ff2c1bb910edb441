package dev.anabranch.engine.pipeline;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.scan.RuntimeFilter;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the operators above need from this one: projection, filter and limit pushdown.
 *
 * @param filters runtime filters of joins. Rows that fail them may be left out.
 * @param limit only the rows up to its end will be read
 * @param condition a filter above, with only projections between, that rows must still pass
 */
record Demand(
    List<Column> columns,
    List<RuntimeFilter.On> filters,
    Plan.@Nullable Limit limit,
    Expr condition) {
  static Demand of(List<Column> columns) {
    return new Demand(columns, List.of(), null, Exprs.TRUE);
  }

  static Demand of(List<Column> columns, List<RuntimeFilter.On> filters) {
    return new Demand(columns, filters, null, Exprs.TRUE);
  }

  /** The filters on some columns. */
  List<RuntimeFilter.On> filtersOn(Collection<Column> some) {
    return filters.stream().filter(on -> some.contains(on.column())).toList();
  }

  /** The filters with their columns renamed. One that maps to no plain column is dropped. */
  List<RuntimeFilter.On> renamedFilters(Function<Column, @Nullable Expr> rename) {
    List<RuntimeFilter.On> renamed = new ArrayList<>();
    for (RuntimeFilter.On on : filters) {
      if (withoutIntegerWidening(rename.apply(on.column())) instanceof Column column) {
        renamed.add(new RuntimeFilter.On(column, on.filter()));
      }
    }
    return renamed;
  }

  /** An {@code INT} is held and hashed as a {@code BIGINT} is, so one filter serves both. */
  private static @Nullable Expr withoutIntegerWidening(@Nullable Expr value) {
    return value instanceof Expr.Cast cast
            && cast.type().equals(DataType.BIGINT)
            && cast.value().type().equals(DataType.INT)
        ? cast.value()
        : value;
  }

  /** The columns of {@code first} as they are, then those of {@code more} that it lacks. */
  static List<Column> union(List<Column> first, Collection<Column> more) {
    Set<Column> added = new LinkedHashSet<>(more);
    first.forEach(added::remove);
    List<Column> all = new ArrayList<>(first);
    all.addAll(added);
    return all;
  }

  static List<Column> concat(List<Column> first, List<Column> second) {
    List<Column> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }

  /** Those of the columns that a plan returns, each once. */
  static List<Column> within(Collection<Column> columns, Plan plan) {
    Set<Column> kept = new LinkedHashSet<>(columns);
    kept.retainAll(new HashSet<>(plan.columns()));
    return List.copyOf(kept);
  }
}
