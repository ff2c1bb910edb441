package dev.anabranch.compiler.validate.query;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.compiler.validate.Nesting;
import dev.anabranch.compiler.validate.TypeNames;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.type.DataType;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.IdentityHashMap;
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
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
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
 * Calcite's validator for one statement. It takes one {@code SELECT} or expression at a time, over
 * a {@code FROM} clause whose columns are typed already, and changes nothing that it is given.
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
  private final IdentityHashMap<SqlNode, RelDataType> types = new IdentityHashMap<>();

  public Validator(Nesting nesting) {
    super(new RegistryOperators(), new NoCatalog(), new SqlType.Factory(), CONFIG);
    this.nesting = nesting;
  }

  public NameScope scope(FromNames names, @Nullable NameScope enclosing) {
    return new NameScope(this, names, enclosing);
  }

  public ValidSelect select(SqlSelect select, List<SqlNode> orderBy, NameScope scope) {
    try {
      return new SelectValidation(this, select, scope, nesting).run(orderBy);
    } catch (Refusal refusal) {
      throw refusal.forUser();
    }
  }

  /** An expression outside any select list, with its names resolved. */
  public SqlNode value(SqlNode value, NameScope scope) {
    SqlNode copy = new Qualifier(scope, NamedWindows.NONE, nesting).copy(value);
    try {
      copy.validateExpr(this, scope);
    } catch (Refusal refusal) {
      throw refusal.forUser();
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
    fields.add(Map.entry(Labels.of(item), SqlType.OPEN));
  }

  /** Grouping by a table's primary key settles its other columns. */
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
    RowNamespace settled = scope.expandable(scope.names().settledBy(grouped));
    for (int i = 0; i < settled.columns().size(); i++) {
      keys.add(new ColumnReference(settled, i));
    }
  }

  /** Checks where aggregates stand. What operands may be is for the registry alone to say. */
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

  @Override
  public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
    Cancellation.current().check();
    if (node instanceof ColumnReference reference) {
      return SqlType.of(reference.column().type());
    } else if (node instanceof Deferred deferred
        && deferred.node() instanceof ColumnReference reference) {
      return deriveType(scope, reference);
    } else if (node instanceof SqlNumericLiteral number && number.isInteger()) {
      return SqlType.of(Literals.exact(number.getValueAs(BigDecimal.class)).type());
    } else if (node instanceof SqlCall call) {
      RelDataType type = types.get(call);
      if (type == null) {
        type = typeOfCall(call, scope);
        types.put(call, type);
      }
      return type;
    }
    return SqlType.OPEN;
  }

  private RelDataType typeOfCall(SqlCall call, SqlValidatorScope scope) {
    SqlOperator operator = call.getOperator();
    return switch (call.getKind()) {
      case AS, OVER, FILTER -> deriveType(scope, call.operand(0));
      case DOT -> {
        DataType struct = SqlType.unwrap(deriveType(scope, call.operand(0)));
        String name = SqlNodes.fieldName(call);
        yield struct == null
            ? SqlType.OPEN
            : SqlType.of(struct.child(TypeNames.fieldPosition(struct, name)));
      }
      case PLUS, MINUS, TIMES, DIVIDE ->
          RegistryOperators.resultType(operator.getName(), operandTypes(call, scope));
      case OTHER_FUNCTION ->
          RegistryOperators.owns(operator) && hasPlainArguments(call)
              ? operator.inferReturnType(typeFactory, operandTypes(call, scope))
              : SqlType.OPEN;
      default -> SqlType.OPEN;
    };
  }

  /** {@code WITHIN GROUP} may supply the first argument of an aggregate. */
  private static boolean hasPlainArguments(SqlCall call) {
    return !SqlNodes.ORDERED_SET_FUNCTIONS.contains(call.getOperator().getName());
  }

  private List<RelDataType> operandTypes(SqlCall call, SqlValidatorScope scope) {
    return call.getOperandList().stream().map(operand -> deriveType(scope, operand)).toList();
  }

  @Override
  public CalciteContextException newValidationError(
      SqlNode node, Resources.ExInst<SqlValidatorException> complaint) {
    return new Refusal(complaint);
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

  /** Literals, parameters and nulls get their types in translation, by our rules and limits. */
  @Override
  protected void inferUnknownTypes(RelDataType wanted, SqlValidatorScope scope, SqlNode node) {}

  @Override
  public void validateLiteral(SqlLiteral literal) {}

  @Override
  public SqlLiteral resolveLiteral(SqlLiteral literal) {
    return literal;
  }
}
