package dev.anabranch.database.modify;

import dev.anabranch.compiler.parse.ParsedExpression;
import dev.anabranch.compiler.translate.PlanBuilder;
import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.engine.expression.Bindings;
import dev.anabranch.engine.expression.Evaluator;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the parameters of a JDBC batch into table rows, a column at a time. Each value must keep
 * the type that it would have if its entry ran alone, so the {@code VALUES} are compiled once for
 * each combination of parameter types.
 */
final class ParameterRows {
  private final List<List<ParsedExpression>> values;
  private final List<Integer> positions;
  private final TargetTable target;
  private final List<DataType> columnTypes;
  private final Map<List<DataType>, Evaluator> evaluators = new LinkedHashMap<>();
  private List<DataType> lastTypes = List.of();
  private @Nullable Object[] lastValues = {};

  ParameterRows(List<List<ParsedExpression>> values, List<Integer> positions, TargetTable target) {
    this.values = values;
    this.positions = positions;
    this.target = target;
    this.columnTypes = target.table().columns().stream().map(Field::type).toList();
  }

  /** The rows of these entries, in order. */
  Batch of(List<? extends List<? extends @Nullable Object>> entries) {
    Map<List<DataType>, List<Integer>> entriesByTypes = new LinkedHashMap<>();
    List<Integer> alike = null;
    for (int entry = 0; entry < entries.size(); entry++) {
      if (typesChange(entries.get(entry)) || alike == null) {
        alike = entriesByTypes.computeIfAbsent(lastTypes, unused -> new ArrayList<>());
      }
      alike.add(entry);
    }
    Vector[] unordered = Batches.newVectors(columnTypes);
    int[] order = new int[entries.size() * values.size()];
    entriesByTypes.forEach(
        (types, group) -> {
          Vector[] cells =
              evaluators
                  .computeIfAbsent(types, this::compile)
                  .evaluate(input(types, entries, group));
          for (int row = 0; row < values.size(); row++) {
            for (int i = 0; i < group.size(); i++) {
              order[group.get(i) * values.size() + row] = unordered[0].size() + i;
            }
            for (int column = 0; column < unordered.length; column++) {
              Vectors.append(cells[row * unordered.length + column], unordered[column]);
            }
          }
        });
    Vector[] ordered = Batches.newVectors(columnTypes);
    Batches.append(unordered, order, order.length, ordered);
    return new Batch(ordered, order.length);
  }

  /**
   * Updates {@link #lastTypes} for this entry, and returns whether they changed. A null keeps the
   * previous entry's type.
   */
  private boolean typesChange(List<? extends @Nullable Object> entry) {
    List<DataType> before = lastTypes;
    if (lastValues.length != entry.size()) {
      lastValues = new Object[entry.size()];
      lastTypes = Collections.nCopies(entry.size(), DataType.NULL);
    }
    for (int i = 0; i < lastValues.length; i++) {
      Object value = entry.get(i);
      if (value != null && !hasTypeOf(value, lastValues[i], lastTypes.get(i))) {
        lastValues[i] = value;
        lastTypes = new ArrayList<>(lastTypes);
        lastTypes.set(i, Literals.ofScalar(value).type());
      }
    }
    return lastTypes != before;
  }

  private static boolean hasTypeOf(Object value, @Nullable Object example, DataType type) {
    if (value instanceof BigDecimal number) {
      return type.kind() == TypeKind.DECIMAL
          && number.scale() == type.scale()
          && number.precision() <= type.precision();
    }
    return example != null && value.getClass() == example.getClass();
  }

  private static Batch input(
      List<DataType> types,
      List<? extends List<? extends @Nullable Object>> entries,
      List<Integer> group) {
    Vector[] columns = Batches.newVectors(types);
    Arrays.stream(columns).forEach(column -> column.reset(group.size()));
    for (int row = 0; row < group.size(); row++) {
      List<? extends @Nullable Object> entry = entries.get(group.get(row));
      for (int i = 0; i < columns.length; i++) {
        Values.set(columns[i], row, entry.get(i));
      }
    }
    return new Batch(columns, group.size());
  }

  /** Computes every column of every row of the {@code VALUES}, from a column for each {@code ?}. */
  private Evaluator compile(List<DataType> types) {
    List<Integer> indexes = IntStream.range(0, types.size()).boxed().toList();
    List<Column> input = indexes.stream().map(i -> new Column("?" + i, types.get(i))).toList();
    List<Field> fields = input.stream().map(c -> new Field(c.name(), c.type())).toList();
    Plan parameters = new Plan.Scan(new BatchSource("batch", fields, List.of()), indexes, input);
    PlanBuilder scope = target.context().newBinder().rows(parameters, "?");
    List<Expr> cells = new ArrayList<>();
    for (List<ParsedExpression> row : values) {
      List<ParsedExpression> spelled =
          row.stream().map(cell -> cell.withParametersAsColumns(i -> input.get(i).name())).toList();
      cells.addAll(target.bindRow(positions, spelled, scope, Exprs.TRUE));
    }
    return Evaluator.compile(cells, input, target.context().evaluation(), new Bindings());
  }
}
