package dev.anabranch.database.statement;

import dev.anabranch.compiler.parse.ParsedQuery;
import dev.anabranch.compiler.translate.Binder;
import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.resolve.Lookups;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.TypeKind;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A query's cached, optimized plan, with the lookups and the parameters for which it is valid. */
record CachedPlan(Lookups lookups, Plan plan, List<ResultColumn> columns, Parameters parameters) {
  private static final Map<TypeKind, Class<?>> PLAIN_VALUES =
      Map.of(
          TypeKind.BOOLEAN, Boolean.class,
          TypeKind.INT, Integer.class,
          TypeKind.BIGINT, Long.class,
          TypeKind.DOUBLE, Double.class,
          TypeKind.VARCHAR, String.class,
          TypeKind.UUID, UUID.class,
          TypeKind.DATE, LocalDate.class,
          TypeKind.TIMESTAMP, LocalDateTime.class,
          TypeKind.TIMESTAMPTZ, Instant.class);

  interface Parameters {
    /**
     * Converts an execution's values to the types that the plan expects; empty if the plan cannot
     * serve them.
     */
    Optional<List<? extends @Nullable Object>> adapt(List<? extends @Nullable Object> values);
  }

  /** A custom plan: the current parameter values are built in as literals. */
  static CachedPlan forValues(ParsedQuery query, PlanContext context) {
    List<? extends @Nullable Object> planned = context.evaluation().parameters();
    // Never reuse a plan for a mutable value: the caller may change it, and it would still equal
    // itself.
    boolean fixed =
        planned.stream()
            .noneMatch(
                value ->
                    value instanceof byte[]
                        || value instanceof Collection<?>
                        || value instanceof Map<?, ?>);
    return of(
        context.binder().bind(query),
        context,
        values -> fixed && values.equals(planned) ? Optional.of(values) : Optional.empty());
  }

  /**
   * A generic plan, for any values of the parameters' inferred types. Null if the query cannot be
   * planned without its values, or would then have other columns.
   */
  static @Nullable CachedPlan forTypes(
      ParsedQuery query, PlanContext context, List<ResultColumn> columns) {
    Binder binder = context.newBinder();
    try {
      BoundQuery bound = binder.bind(query);
      List<DataType> types = binder.parameterTypes(context.evaluation().parameters().size());
      return shapeOf(bound.columns()).equals(shapeOf(columns))
          ? of(bound, context, values -> asTypes(values, types))
          : null;
    } catch (AnabranchException needsItsValues) {
      context.evaluation().cancellation().check();
      return null;
    }
  }

  private static CachedPlan of(BoundQuery bound, PlanContext context, Parameters parameters) {
    return new CachedPlan(
        context.lookups(), context.optimize(bound.plan()), bound.columns(), parameters);
  }

  private static List<Field> shapeOf(List<ResultColumn> columns) {
    return columns.stream().map(column -> new Field(column.label(), column.type())).toList();
  }

  /**
   * Accepts only values of exactly the planned type, or an INT for a BIGINT. Other conversions,
   * such as 1.5 to an INT, could change the answer.
   */
  private static Optional<List<? extends @Nullable Object>> asTypes(
      List<? extends @Nullable Object> values, List<DataType> types) {
    List<Object> converted = new ArrayList<>();
    for (DataType type : types) {
      Object value = values.get(converted.size());
      if (value instanceof Integer narrow && type.kind() == TypeKind.BIGINT) {
        value = narrow.longValue();
      }
      if (value == null || value.getClass() != PLAIN_VALUES.get(type.kind())) {
        return Optional.empty();
      }
      converted.add(value);
    }
    return Optional.of(converted);
  }

  /** Whether every name in the query still resolves to the same version of the same object. */
  boolean holdsIn(PlanContext context) {
    return context.revalidate(lookups);
  }

  boolean serves(PlanContext context) {
    return parameters.adapt(context.evaluation().parameters()).isPresent() && holdsIn(context);
  }

  Result run(PlanContext context) {
    PlanContext converted =
        parameters
            .adapt(context.evaluation().parameters())
            .map(context::withParameters)
            .orElse(context);
    return Result.query(new ResultStream(columns, converted.start(plan)));
  }
}
