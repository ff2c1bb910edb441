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
 * The rows that a truncation or an overwrite replaced.
 *
 * @param predicate null for the whole table
 * @param columns the ids that its names meant then
 * @param zone the time zone that it was meant in, if that matters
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

  public TableChange toOverwriteOf(VersionedTable table) {
    String id = table.entry().id();
    return predicate == null
        ? TableChange.overwriteOfAll(id)
        : TableChange.overwrite(id, predicate, columns, zone);
  }

  /**
   * The test of rows that have these values, by field id. A range that no longer makes sense for
   * them, or may have meant something else then, could hold any of them.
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
      requireMisfit(e);
      return Exprs.TRUE;
    }
  }

  /** Each of the values under the id of the field at its position. */
  public static Map<Integer, Column> byId(List<NestedField> fields, List<Column> values) {
    Map<Integer, Column> byId = new HashMap<>();
    fields.forEach(field -> byId.put(field.fieldId(), values.get(byId.size())));
    return byId;
  }

  /** A call with no arguments, such as {@code current_date}, means something else each time. */
  static boolean isFixed(Expr test) {
    return Functions.isDeterministic(test)
        && !Exprs.contains(test, part -> part instanceof Expr.Call && part.arguments().isEmpty());
  }

  /** Throws the error again, unless it comes of an expression that does not fit its rows. */
  public static void requireMisfit(AnabranchException e) {
    if (!e.state().code().matches("(42|2[12]|0A|54).*")) {
      throw e;
    }
  }

  /** How messages speak of it. */
  @Override
  public String toString() {
    return predicate == null ? "the table" : StringUtils.abbreviate(predicate, 200);
  }
}
