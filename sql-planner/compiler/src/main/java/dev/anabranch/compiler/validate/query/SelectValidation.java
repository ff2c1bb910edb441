package dev.anabranch.compiler.validate.query;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.parse.query.DistinctOnSelect;
import dev.anabranch.compiler.validate.Nesting;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * Takes one {@code SELECT} through the validator, in a shape where it applies PostgreSQL's rules.
 */
final class SelectValidation {
  private static final int MAX_COLUMNS = 10_000;

  private final Validator validator;
  private final SqlSelect written;
  private final NameScope scope;
  private final ExpressionResolver resolver;
  private final List<ValidatedSelect.Item> items = new ArrayList<>();

  /** The sort keys that are not just items of the select list. */
  private final SqlNodeList sortValues = new SqlNodeList(SqlParserPos.ZERO);

  SelectValidation(Validator validator, SqlSelect written, NameScope scope, Nesting nesting) {
    this.validator = validator;
    this.written = written;
    this.scope = scope;
    this.resolver =
        new ExpressionResolver(scope, new NamedWindows(written.getWindowList()), nesting);
  }

  ValidatedSelect run(List<SqlNode> orderBy) {
    addItems();
    SqlSelect copy =
        SqlNodes.select(
            SqlNodeList.of(
                SqlParserPos.ZERO, items.stream().map(SelectValidation::aliased).toList()));
    copy.setWhere(copy(written.getWhere()));
    resolver.allowAliases(
        items.stream().map(item -> Names.fold(item.label())).collect(Collectors.toSet()));
    GroupBy groupBy = groupBy();
    copy.setHaving(copy(written.getHaving()));
    copy.setQualify(copy(written.getQualify()));
    List<SqlNode> distinctOn =
        written instanceof DistinctOnSelect on
            ? on.keys().stream().map(this::sortValue).toList()
            : List.of();
    List<SortItem> order =
        sortItems(orderBy).stream().map(item -> item.by(sortValue(item.value()))).toList();
    copy.setOrderBy(sortValues.isEmpty() ? null : sortValues);
    if (written.getGroup() != null || resolver.sawAggregate()) {
      copy.setGroupBy(
          SqlNodeList.of(
              SqlParserPos.ZERO, groupBy.keys().stream().map(this::groupValue).toList()));
    }

    validator.validate(copy, scope);

    List<SqlNode> keys =
        groupBy.keys().isEmpty()
            ? List.of()
            : requireNonNull(copy.getGroup()).subList(0, groupBy.keys().size());
    UnaryOperator<SqlNode> expand =
        value -> sortValues.contains(value) ? validator.expandOrderExpr(copy, value) : value;
    return new ValidatedSelect(
        items,
        copy.getWhere(),
        new GroupBy(keys, groupBy.sets(), groupBy.distinct()),
        copy.getHaving(),
        copy.getQualify(),
        distinctOn.stream().map(expand).toList(),
        order.stream().map(item -> item.by(expand.apply(item.value()))).toList());
  }

  private @Nullable SqlNode copy(@Nullable SqlNode clause) {
    return clause == null ? null : resolver.copy(clause);
  }

  private void addItems() {
    if (written.getSelectList().isEmpty()) {
      throw SqlState.NOT_SUPPORTED.error(
          "A SELECT with no columns is supported only in EXISTS. Name a value, or write *.");
    }
    for (SqlNode item : written.getSelectList()) {
      if (StarExpander.isStar(item)) {
        items.addAll(new StarExpander(validator, scope, resolver).expand(item));
      } else {
        SqlNode value = resolver.copy(SqlUtil.stripAs(item));
        String label =
            item instanceof SqlIdentifier && value instanceof ColumnReference column
                ? column.column().name()
                : ColumnLabels.of(item);
        items.add(new ValidatedSelect.Item(label, value));
      }
      if (items.size() > MAX_COLUMNS) {
        throw SqlState.TOO_MANY_COLUMNS.error(
            "A query may select at most %d columns.", MAX_COLUMNS);
      }
    }
    if (items.isEmpty()) {
      throw SqlState.SYNTAX_ERROR.error(
          "* stands for no column here. Add a FROM clause, or name a value.");
    }
  }

  private static SqlNode aliased(ValidatedSelect.Item item) {
    return SqlValidatorUtil.addAlias(item.value(), item.label());
  }

  /** An empty clause is {@code GROUP BY ALL}. */
  private GroupBy groupBy() {
    SqlNodeList clause = written.getGroup();
    if (clause == null) {
      return GroupBy.NONE;
    } else if (!clause.isEmpty()) {
      return GroupBy.of(clause);
    }
    return GroupBy.of(
        IntStream.range(0, items.size())
            .filter(i -> isPerRow(items.get(i).value()))
            .mapToObj(SelectValidation::position)
            .toList());
  }

  private static SqlNode position(int item) {
    return SqlLiteral.createExactNumeric(Integer.toString(item + 1), SqlParserPos.ZERO);
  }

  /** {@code ORDER BY ALL} is every item of the select list, from left to right. */
  private List<SortItem> sortItems(List<SqlNode> orderBy) {
    List<SortItem> order = orderBy.stream().map(SortItem::of).toList();
    return order.size() == 1
            && order.get(0).value() instanceof SqlLiteral word
            && word.getValue() == SqlSelectKeyword.ALL
        ? IntStream.range(0, items.size()).mapToObj(i -> order.get(0).by(position(i))).toList()
        : order;
  }

  /** Such a key would do nothing, and is usually a name in the wrong quotes. */
  private static void refuseConstant(SqlNode key, String clause) {
    if (key instanceof SqlLiteral literal
        && !(key instanceof SqlUnknownLiteral || key instanceof SqlIntervalLiteral)
        && !(literal instanceof SqlNumericLiteral number && number.isInteger())) {
      throw SqlState.SYNTAX_ERROR.error(
          "A constant in %s must be a position in the select list.%s",
          clause,
          key instanceof SqlCharStringLiteral ? " A column's name goes in double quotes." : "");
    }
  }

  private static boolean isPerRow(SqlNode value) {
    List<SqlNode> parts = SqlNodes.parts(value);
    return parts.stream().anyMatch(ColumnReference.class::isInstance)
        && parts.stream()
            .noneMatch(part -> part instanceof SqlCall call && call.getOperator().isAggregator());
  }

  /**
   * A column of the input wins over a label. If its name is ambiguous, only an alias settles that.
   */
  private SqlNode groupValue(SqlNode key) {
    refuseConstant(key, "GROUP BY");
    if (key instanceof SqlIdentifier name
        && name.isSimple()
        && scope.names().columns().stream()
                .filter(column -> column.isCalled(name.getSimple()))
                .count()
            > 1
        && written.getSelectList().stream()
            .anyMatch(
                item ->
                    item.getKind() == SqlKind.AS
                        && Names.same(ColumnLabels.of(item), name.getSimple()))) {
      return Objects.requireNonNullElseGet(
          itemLabelled(name.getSimple()), () -> resolver.copy(key));
    }
    return key instanceof SqlNumericLiteral number ? ordinal(number) : resolver.copy(key);
  }

  /** A bare name is first looked for in the select list; inside an expression, last. */
  private SqlNode sortValue(SqlNode key) {
    refuseConstant(key, "ORDER BY or DISTINCT ON");
    SqlNode item =
        key instanceof SqlIdentifier name && name.isSimple()
            ? itemLabelled(name.getSimple())
            : null;
    if (item != null) {
      return item;
    }
    SqlNode value = key instanceof SqlNumericLiteral number ? ordinal(number) : resolver.copy(key);
    if (!(key instanceof SqlNumericLiteral)) {
      sortValues.add(value);
    }
    return value;
  }

  private SqlNode ordinal(SqlNumericLiteral number) {
    BigDecimal position = number.getValueAs(BigDecimal.class);
    if (position.signum() <= 0 || position.compareTo(BigDecimal.valueOf(items.size())) > 0) {
      throw SqlState.INVALID_COLUMN_REFERENCE.error(
          "%s is not a position in the select list, which runs from 1 to %d.",
          position, items.size());
    }
    return items.get(position.intValue() - 1).value();
  }

  private @Nullable SqlNode itemLabelled(String label) {
    SqlNode found = null;
    for (ValidatedSelect.Item item : items) {
      if (item.label().equalsIgnoreCase(label)) {
        if (found != null && !found.equalsDeep(item.value(), Litmus.IGNORE)) {
          throw SqlState.AMBIGUOUS_NAME.error(
              "Several items of the select list are called '%s'. Rename one.", label);
        }
        found = found == null ? item.value() : found;
      }
    }
    return found;
  }
}
