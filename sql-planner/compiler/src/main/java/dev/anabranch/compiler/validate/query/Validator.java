package dev.anabranch.compiler.validate.query;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.Nesting;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.error.Cancellation;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.Resources;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlAbstractConformance;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorException;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's validator for one statement. It checks the names, scopes and grouping of one {@code
 * SELECT} or expression at a time, over a {@code FROM} clause that is translated already. It
 * derives no types, and modifies no parse tree.
 */
public final class Validator extends SqlValidatorImpl {
  private static final SqlValidator.Config CONFIG =
      SqlValidator.Config.DEFAULT
          .withIdentifierExpansion(true)
          .withCallRewrite(false)
          .withTypeCoercionEnabled(false)
          .withConformance(
              new SqlAbstractConformance() {
                @Override
                public boolean isGroupByAlias() {
                  return true;
                }

                @Override
                public boolean isHavingAlias() {
                  return true;
                }

                @Override
                public boolean isSortByOrdinal() {
                  return false;
                }
              });

  private final Nesting nesting;

  public Validator(Nesting nesting) {
    super(new EmptyCatalog(), new EmptyCatalog(), new PlaceholderType.Factory(), CONFIG);
    this.nesting = nesting;
  }

  public NameScope scope(FromNames names, @Nullable NameScope enclosing) {
    return new NameScope(this, names, enclosing);
  }

  public ValidatedSelect select(SqlSelect select, List<SqlNode> orderBy, NameScope scope) {
    try {
      return new SelectValidation(this, select, scope, nesting).run(orderBy);
    } catch (ValidationException invalid) {
      throw invalid.toUserError();
    }
  }

  /** An expression outside any select list, with its names resolved. */
  public SqlNode value(SqlNode value, NameScope scope) {
    SqlNode copy = new ExpressionResolver(scope, NamedWindows.NONE, nesting).copy(value);
    try {
      copy.validateExpr(this, scope);
    } catch (ValidationException invalid) {
      throw invalid.toUserError();
    }
    return copy;
  }

  void validate(SqlSelect select, NameScope scope) {
    registerQuery(scope, null, select, select, null, false);
    validateQuery(select, scope, unknownType);
  }

  List<SqlNode> expandStar(SqlNode star, NameScope scope) {
    SqlSelect select = SqlNodes.select(SqlNodeList.of(star));
    registerQuery(scope, null, select, select, null, false);
    return expandStar(select.getSelectList(), select, false);
  }

  @Override
  protected void addToSelectList(
      List<SqlNode> items,
      Set<String> aliases,
      List<Map.Entry<String, RelDataType>> fields,
      SqlNode item,
      SelectScope scope,
      boolean system) {
    items.add(item);
    fields.add(Map.entry(ColumnLabels.of(item), PlaceholderType.ANY));
  }

  /**
   * A table's columns are functionally dependent on its primary key, so grouping by it adds them.
   */
  @Override
  protected void validateGroupClause(SqlSelect select) {
    super.validateGroupClause(select);
    SqlNodeList keys = select.getGroup();
    if (keys == null || keys.isEmpty()) {
      return;
    }
    Set<Column> grouped = new HashSet<>();
    keys.stream()
        .filter(ColumnReference.class::isInstance)
        .forEach(key -> grouped.add(((ColumnReference) key).column().column()));
    NameScope scope = (NameScope) requireNonNull(getRawSelectScope(select)).getParent();
    RowNamespace determined = scope.expandable(scope.names().determinedBy(grouped));
    for (int i = 0; i < determined.columns().size(); i++) {
      keys.add(new ColumnReference(determined, i));
    }
  }

  /** Checks where aggregates appear. Operand types are checked in translation. */
  @Override
  public void validateCall(SqlCall call, SqlValidatorScope scope) {
    if (call.getOperator().isAggregator()) {
      call.getOperator().validateCall(call, this, scope, scope);
    } else if (call.getKind() == SqlKind.OVER) {
      SqlNodes.function(call.operand(0))
          .getOperandList()
          .forEach(operand -> validatePart(operand, scope));
      call.<SqlWindow>operand(1).getOperandList().forEach(part -> validatePart(part, scope));
    } else {
      call.getOperandList().forEach(operand -> validatePart(operand, scope));
    }
  }

  private void validatePart(@Nullable SqlNode part, SqlValidatorScope scope) {
    if (part instanceof SqlNodeList list) {
      list.forEach(item -> validatePart(item, scope));
    } else if (part instanceof SqlCall call) {
      call.validateExpr(this, scope);
    }
  }

  /** Translation derives every type. Calcite's checks of names and grouping need none. */
  @Override
  public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
    Cancellation.current().check();
    return PlaceholderType.ANY;
  }

  @Override
  public CalciteContextException newValidationError(
      SqlNode node, Resources.ExInst<SqlValidatorException> error) {
    return new ValidationException(error);
  }

  /** Calcite asks this for each item, and goes through all items to answer. */
  @Override
  public boolean isAggregate(SqlSelect select) {
    Cancellation.current().check();
    return super.isAggregate(select);
  }

  /** Names are expanded while the tree is copied. */
  @Override
  public SqlNode expand(SqlNode expression, SqlValidatorScope scope) {
    Cancellation.current().check();
    return expression;
  }

  @Override
  public SqlNode expandSelectExpr(
      SqlNode item, SelectScope scope, SqlSelect select, Map<String, SqlNode> expansions) {
    return item;
  }

  @Override
  public void validateIdentifier(SqlIdentifier name, SqlValidatorScope scope) {
    if (!(name instanceof ColumnReference)) {
      super.validateIdentifier(name, scope);
    }
  }

  /** Literals, parameters and nulls are typed and range-checked in translation. */
  @Override
  protected void inferUnknownTypes(RelDataType wanted, SqlValidatorScope scope, SqlNode node) {}

  @Override
  public void validateLiteral(SqlLiteral literal) {}

  @Override
  public SqlLiteral resolveLiteral(SqlLiteral literal) {
    return literal;
  }
}
