package dev.anabranch.database.range;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.iceberg.VersionedTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a truncation or an overwrite replaced, as a stored SQL predicate.
 *
 * @param predicate null for the whole table
 * @param columns the field id of each name in the predicate, so that renames are followed
 * @param zone the time zone in which it was written; null if it does not depend on one
 */
public record TableRange(
    @Nullable String predicate, Map<String, Integer> columns, @Nullable String zone) {
  public static final TableRange WHOLE_TABLE = new TableRange(null, Map.of(), null);

  public static TableRange of(TableChange overwrite) {
    return new TableRange(
        overwrite.predicate(),
        Objects.requireNonNullElse(overwrite.columns(), Map.of()),
        overwrite.zone());
  }

  /** The range in a table whose fields have other ids. */
  public TableRange renumbered(Map<Integer, Integer> ids) {
    Map<String, Integer> moved = new HashMap<>(columns);
    moved.replaceAll((name, id) -> ids.getOrDefault(id, -1));
    return new TableRange(predicate, moved, zone);
  }

  public TableChange toOverwriteOf(VersionedTable table) {
    String id = table.entry().id();
    return predicate == null
        ? TableChange.overwriteOfAll(id)
        : TableChange.overwrite(id, predicate, columns, zone);
  }

  /**
   * Binds the predicate to these columns, given by field id. The result is {@code TRUE}, the widest
   * range, if it no longer binds or was written in another time zone.
   */
  public Expr over(Map<Integer, Column> values, QueryContext context) {
    if (predicate == null || (zone != null && !zone.equals(RangeSql.zoneOf(context)))) {
      return Exprs.TRUE;
    }
    Map<Column, Column> byOldName = new HashMap<>();
    columns.forEach(
        (name, id) -> {
          Column value = values.get(id);
          if (value != null) {
            byOldName.put(new Column(name, value.type()), value);
          }
        });
    try {
      Expr test =
          context
              .newBinder()
              .bindCondition(Parser.expression(predicate), List.copyOf(byOldName.keySet()));
      return isFixed(test) ? Exprs.substitute(test, byOldName) : Exprs.TRUE;
    } catch (AnabranchException e) {
      rethrowUnlessExpressionError(e);
      return Exprs.TRUE;
    }
  }

  /** Maps each field's id to the column at the same position. */
  public static Map<Integer, Column> byId(List<NestedField> fields, List<Column> values) {
    Map<Integer, Column> byId = new HashMap<>();
    fields.forEach(field -> byId.put(field.fieldId(), values.get(byId.size())));
    return byId;
  }

  /**
   * Whether the test gives the same answer at any time. A call with no arguments, such as {@code
   * current_date}, is assumed not to.
   */
  public static boolean isFixed(Expr test) {
    return Functions.isDeterministic(test)
        && !Exprs.contains(test, part -> part instanceof Expr.Call && part.arguments().isEmpty());
  }

  /**
   * Rethrows the error unless it only means that an expression cannot be bound or evaluated for
   * these rows. Cancellation and I/O errors must not be swallowed.
   */
  public static void rethrowUnlessExpressionError(AnabranchException e) {
    if (!e.state().code().matches("(42|2[12]|0A|54).*")) {
      throw e;
    }
  }

  /** The range as error messages show it. */
  @Override
  public String toString() {
    return predicate == null ? "the table" : StringUtils.abbreviate(predicate, 200);
  }
}
