package dev.anabranch.planner.translate;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.planner.validate.Namespace;
import dev.anabranch.planner.validate.Relation;
import dev.anabranch.planner.validate.Target;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.util.List;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Checks and translates the queries and expressions of one statement. It changes no parse tree. */
@SuppressWarnings({"DoNotCallSuggester", "UnusedVariable"})
public final class Binder {
  /**
   * @param parameters the Java values of the {@code ?}s, whose types the plan then takes as they
   *     are; none if they are not known yet, and the plan then asks for {@link #parameterTypes}
   */
  public Binder(Namespace namespace, List<? extends @Nullable Object> parameters) {}

  public static DataType bindType(SqlDataTypeSpec type) {
    throw SqlState.NOT_SUPPORTED.error("Types are not supported.");
  }

  public BoundQuery bind(SqlNode query) {
    throw SqlState.NOT_SUPPORTED.error("Queries are not supported.");
  }

  /** A query whose columns are assigned to {@code targets}, and have exactly their types. */
  public BoundQuery bind(SqlNode query, List<Target> targets) {
    throw SqlState.NOT_SUPPORTED.error("Queries are not supported.");
  }

  /** A condition with no subquery, over columns known by their names: a {@code CHECK}. */
  public Expr bindCondition(SqlNode condition, List<Column> columns) {
    throw SqlState.NOT_SUPPORTED.error("Queries are not supported.");
  }

  /** A value that reads no column and has no subquery: a {@code DEFAULT}. */
  public Expr bindValue(SqlNode value, Target target) {
    throw SqlState.NOT_SUPPORTED.error("Queries are not supported.");
  }

  /** The rows of a {@code FROM} clause. */
  public Rows from(SqlNode from) {
    throw SqlState.NOT_SUPPORTED.error("Queries are not supported.");
  }

  /** A scan of all of a table's fields, in order, hidden ones too. */
  public Rows scan(Relation.Table table, @Nullable String alias) {
    throw SqlState.NOT_SUPPORTED.error("Queries are not supported.");
  }

  /** Any plan's rows as a table called {@code alias}, whose columns go by their names. */
  public Rows rows(Plan plan, String alias) {
    throw SqlState.NOT_SUPPORTED.error("Queries are not supported.");
  }

  /** The type of each {@code ?} in all that was bound; {@code VARCHAR} where nothing says. */
  public List<DataType> parameterTypes(int count) {
    throw SqlState.NOT_SUPPORTED.error("Queries are not supported.");
  }
}
