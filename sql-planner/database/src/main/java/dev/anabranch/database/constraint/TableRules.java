package dev.anabranch.database.constraint;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.translate.Binder;
import dev.anabranch.compiler.validate.Target;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * What a table's definition asks of a new row: its types, defaults, {@code CHECK}s and keys. They
 * are parsed and bound once for all statements. It holds no state of the table, and is thread-safe.
 */
public final class TableRules {
  /** By identity: a table keeps its schema object from one small commit to the next. */
  private static final Map<Schema, TableRules> KNOWN =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final TableDefinition definition;
  private final ZoneId zone;
  private final List<NestedField> fields;
  private final List<Field> columns;
  private final List<DataType> types;
  private final List<Integer> positions;
  private final List<UniqueKey> keys;
  private final List<ComputedKey> computedKeys;
  private final List<Integer> identities;
  private final GeneratedColumns generated;
  private final Map<Integer, Expr> defaults = new ConcurrentHashMap<>();
  private final Map<Integer, String> spellings = new ConcurrentHashMap<>();
  private volatile @Nullable List<RowCheck.Rule> checks;

  private TableRules(VersionedTable table, EvaluationContext context) {
    this.generated = new GeneratedColumns(table, context);
    this.definition = table.definition();
    this.zone = context.zone();
    this.fields = table.schema().columns();
    this.columns = table.columns();
    this.types = columns.stream().map(Field::type).toList();
    this.positions = IntStream.range(0, columns.size()).boxed().toList();
    this.keys = UniqueKey.allOf(table);
    this.computedKeys = ComputedKey.allOf(table, context);
    this.identities =
        TableRows.positions(table, List.copyOf(definition.identities().keySet())).stream()
            .sorted()
            .toList();
  }

  public static TableRules of(VersionedTable table, QueryContext context) {
    return of(table, context.evaluation());
  }

  public static TableRules of(VersionedTable table, EvaluationContext context) {
    ZoneId zone = context.zone();
    TableRules rules = KNOWN.get(table.schema());
    if (rules == null || !rules.zone.equals(zone) || !rules.definition.equals(table.definition())) {
      rules = new TableRules(table, context);
      KNOWN.put(table.schema(), rules);
    }
    return rules;
  }

  public List<Field> columns() {
    return columns;
  }

  public List<DataType> types() {
    return types;
  }

  /** Those of all columns. */
  public List<Integer> positions() {
    return positions;
  }

  public List<UniqueKey> keys() {
    return keys;
  }

  public List<ComputedKey> computedKeys() {
    return computedKeys;
  }

  /** The positions of the identity columns, ascending. */
  public List<Integer> identities() {
    return identities;
  }

  public GeneratedColumns generated() {
    return generated;
  }

  /** A column's name as SQL text. Only the parser can tell whether that needs quotes. */
  public String spellingOf(int position) {
    return spellings.computeIfAbsent(position, at -> Parser.quoteIfNeeded(columns.get(at).name()));
  }

  /** The column's {@code DEFAULT}, or else null. */
  Expr defaultOf(int position, QueryContext context) {
    Expr known = defaults.get(position);
    if (known != null) {
      return known;
    }
    Field column = columns.get(position);
    Expr nothing = Exprs.nullOf(column.type());
    String sql = definition.defaults().get(fields.get(position).fieldId());
    if (sql == null) {
      return nothing;
    }
    Target target = new Target(column.name(), column.type(), () -> nothing);
    return bind(
        binder -> binder.bindValue(Parser.expression(sql), target),
        bound -> defaults.put(position, bound),
        context);
  }

  List<RowCheck.Rule> checks(VersionedTable table, QueryContext context) {
    List<RowCheck.Rule> known = checks;
    return known != null
        ? known
        : bind(
            binder ->
                definition.constraints(Constraint.Check.class).stream()
                    .map(check -> rule(check, TableRows.positions(table, check.fieldIds()), binder))
                    .toList(),
            bound -> checks = bound,
            context);
  }

  private RowCheck.Rule rule(Constraint.Check check, List<Integer> read, Binder binder) {
    List<Column> asSpelled = new ArrayList<>();
    for (int position : read) {
      asSpelled.add(new Column(check.columnNames().get(asSpelled.size()), types.get(position)));
    }
    Expr holds = binder.bindCondition(Parser.expression(check.sql()), asSpelled);
    return new RowCheck.Rule(
        new SharedEvaluator(Exprs.test("not", holds), asSpelled),
        read,
        (table, row) ->
            SqlState.CHECK_VIOLATION.error(
                "A row of %s with %s fails the check '%s': %s.",
                table, row, check.name(), check.sql()));
  }

  /** Keeps the result, unless it needs this statement's catalog, as {@code merge_base} does. */
  private static <T> T bind(Function<Binder, T> binding, Consumer<T> keep, QueryContext context) {
    try {
      T bound = binding.apply(new Binder(new EmptyNamespace(context.evaluation()), List.of()));
      keep.accept(bound);
      return bound;
    } catch (AnabranchException e) {
      if (e.state() != SqlState.NOT_SUPPORTED) {
        throw e;
      }
      return binding.apply(context.newBinder());
    }
  }
}
