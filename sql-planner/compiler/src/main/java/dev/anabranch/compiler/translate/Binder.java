package dev.anabranch.compiler.translate;

import static java.util.stream.Collectors.toSet;

import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import dev.anabranch.compiler.syntax.parsed.ParsedFrom;
import dev.anabranch.compiler.syntax.parsed.ParsedQuery;
import dev.anabranch.compiler.syntax.parsed.ParsedSelectList;
import dev.anabranch.compiler.syntax.parsed.ParsedType;
import dev.anabranch.compiler.translate.expression.Expressions;
import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.translate.scope.TranslatedQuery;
import dev.anabranch.compiler.translate.scope.Translation;
import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.DeclaredType;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.NamedColumn;
import dev.anabranch.compiler.validate.Namespace;
import dev.anabranch.compiler.validate.ParameterSignature;
import dev.anabranch.compiler.validate.Relation;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.compiler.validate.Target;
import dev.anabranch.compiler.validate.TypeNames;
import dev.anabranch.compiler.validate.query.SqlNodes;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import java.util.AbstractMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks and translates the queries and expressions of one statement. It changes no parse tree. */
public final class Binder {
  private final Environment environment;

  private Binder(Environment environment) {
    this.environment = environment;
  }

  /**
   * @param parameters the Java values of the {@code ?}s, which become literals; none if they are
   *     not known yet, and the plan then asks for values of the {@link #parameterTypes}
   */
  public Binder(Namespace namespace, List<? extends @Nullable Object> parameters) {
    this(namespace, parameters, null);
  }

  /** With a {@code signature}, its plans are generic, for all values that this comes to accept. */
  public Binder(
      Namespace namespace,
      List<? extends @Nullable Object> parameters,
      @Nullable ParameterSignature signature) {
    Translation translation =
        new Translation(
            new Conversions(parameters, parameters.isEmpty() ? null : signature), Queries::bind);
    environment = new Environment(translation, namespace, Map.of(), null);
  }

  /** For a type that is no enum or domain. */
  public static DataType bindPlainType(ParsedType type) {
    return TypeNames.of(type.node(), name -> Optional.empty());
  }

  public DataType bindType(ParsedType type) {
    return TypeNames.of(type.node(), environment.namespace());
  }

  /** The domain that a type names, if it names one. */
  public Optional<DeclaredType> domainOf(ParsedType type) {
    return TypeNames.domainOf(type.node(), environment.namespace());
  }

  /**
   * The same binder, in which names also stand for these rows. It sees later changes of the map.
   */
  public Binder seeing(Map<String, RowSource> held) {
    Map<String, Supplier<TranslatedQuery>> tables =
        new AbstractMap<>() {
          @Override
          public Set<Entry<String, Supplier<TranslatedQuery>>> entrySet() {
            return held.entrySet().stream()
                .map(
                    rows ->
                        Map.<String, Supplier<TranslatedQuery>>entry(
                            rows.getKey(),
                            () -> TranslatedQuery.of(TranslatedQuery.scan(rows.getValue()))))
                .collect(toSet());
          }
        };
    return new Binder(
        new Environment(environment.translation(), environment.namespace(), tables, null));
  }

  public BoundQuery bind(ParsedQuery query) {
    return bound(environment.translate(query.node()));
  }

  /**
   * A query whose columns are assigned to {@code targets}, or to the first of them, and have
   * exactly their types.
   */
  public BoundQuery bind(ParsedQuery query, List<Target> targets, boolean mayLeaveOut) {
    TranslatedQuery rows = Queries.bind(query.node(), null, targets, environment);
    ValuesClause.requireWidth(
        rows.columns().size(),
        targets.subList(
            0, mayLeaveOut ? Math.min(rows.columns().size(), targets.size()) : targets.size()));
    return bound(
        rows.map(
            (position, column) -> environment.conversions().assign(column, targets.get(position))));
  }

  /** A query whose columns are assigned to the targets of their names. */
  public BoundQuery bindByName(ParsedQuery query, Function<String, Target> targets) {
    TranslatedQuery rows = environment.translate(query.node());
    return bound(
        rows.map(
            (position, column) ->
                environment
                    .conversions()
                    .assign(column, targets.apply(rows.columns().get(position).name()))));
  }

  /**
   * A value of any type with no subquery, over columns known by their names: a part of an index.
   */
  public Expr bindExpression(ParsedExpression value, List<Column> columns) {
    ExpressionScope scope = over(columns, "an index");
    return scope.finish(Expressions.bindParsed(List.of(value.node()), scope).get(0));
  }

  private ExpressionScope over(List<Column> columns, String clause) {
    FromNames names =
        FromNames.of(List.of(), columns.stream().map(NamedColumn::of).toList(), List.of());
    return ExpressionScope.withoutSubqueries(environment, names, clause);
  }

  private static BoundQuery bound(TranslatedQuery query) {
    return new BoundQuery(
        query.plan(),
        query.columns().stream()
            .map(
                column ->
                    new ResultColumn(
                        column.name(), column.type(), column.nullable(), column.origin()))
            .toList());
  }

  /** A condition with no subquery, over columns known by their names: a {@code CHECK}. */
  public Expr bindCondition(ParsedExpression condition, List<Column> columns) {
    ExpressionScope scope = over(columns, "CHECK");
    return Expressions.condition(scope.validate(condition.node()), scope);
  }

  /** A value that reads no column and has no subquery: a {@code DEFAULT}. */
  public Expr bindValue(ParsedExpression value, Target target) {
    return Expressions.assign(
        value.node(),
        target,
        ExpressionScope.withoutSubqueries(environment, FromNames.NONE, "DEFAULT"));
  }

  /** A value with no subquery, over columns known by their names: a generated column's. */
  public Expr bindValue(ParsedExpression value, List<Column> columns, Target target) {
    return Expressions.assign(value.node(), target, over(columns, "GENERATED"));
  }

  /** The rows of a {@code FROM} clause. */
  public PlanBuilder from(ParsedFrom from) {
    return new PlanBuilder(FromItems.bind(from.node(), environment, environment), environment);
  }

  /** A scan of all of a table's fields, in order, hidden ones too. */
  public PlanBuilder scan(Relation.Table table, @Nullable String alias) {
    return new PlanBuilder(item(table, alias), environment);
  }

  /** A select list over a table's rows. */
  public BoundQuery select(ParsedSelectList items, Relation.Table table, @Nullable String alias) {
    BoundQuery query =
        bound(
            new Select(SqlNodes.select(items.node()), null, item(table, alias), environment)
                .bind(List.of()));
    for (Plan step = query.plan(); !step.inputs().isEmpty(); step = step.inputs().get(0)) {
      if (step instanceof Plan.Aggregate || step instanceof Plan.Window) {
        throw SqlState.GROUPING_ERROR.error(
            "RETURNING takes no aggregate or window function. Put the statement in a WITH, and query that.");
      }
    }
    return query;
  }

  private static FromItem item(Relation.Table table, @Nullable String alias) {
    FromItem item = FromItems.scan(table);
    return alias == null ? item : item.aliased(alias, List.of());
  }

  /** Any plan's rows as a table called {@code alias}, whose columns keep their names. */
  public PlanBuilder rows(Plan plan, String alias) {
    return new PlanBuilder(FromItem.of(TranslatedQuery.of(plan), List.of(alias)), environment);
  }

  /**
   * The type of each {@code ?} in all that was bound; {@code VARCHAR} where none can be inferred.
   */
  public List<DataType> parameterTypes(int count) {
    return IntStream.range(0, count).mapToObj(environment.conversions()::parameterType).toList();
  }
}
