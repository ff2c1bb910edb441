package dev.anabranch.compiler.translate;

import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.translate.scope.TranslatedQuery;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.Target;
import dev.anabranch.compiler.validate.query.SqlNodes;
import dev.anabranch.storage.error.SqlState;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Translates any query, handing each kind to its own class. */
final class Queries {
  private Queries() {}

  static TranslatedQuery bind(SqlNode query, Environment environment) {
    return bind(query, null, List.of(), environment);
  }

  /**
   * @param tail the {@code ORDER BY}, {@code OFFSET} and {@code LIMIT} that follow the query
   * @param targets the columns that its values go into, if any, which give {@code ?}s their types
   */
  static TranslatedQuery bind(
      SqlNode query, @Nullable SqlOrderBy tail, List<Target> targets, Environment environment) {
    if (query instanceof SqlSelect select) {
      return new Select(select, tail, from(select, environment), environment).bind(targets);
    } else if (query instanceof SqlWith with) {
      return CommonTables.bind(with, environment, inner -> bind(with.body, tail, targets, inner));
    } else if (tail != null) {
      return selectAll(FromItem.of(environment.translate(query), List.of()), tail, environment);
    } else if (query instanceof SqlOrderBy ordered) {
      return bind(ordered.query, ordered, targets, environment);
    }
    return switch (query.getKind()) {
      case VALUES -> ValuesClause.bind((SqlCall) query, targets, environment);
      case UNION, INTERSECT, EXCEPT -> SetOperations.bind((SqlCall) query, environment);
      case EXPLICIT_TABLE ->
          selectAll(
              FromItems.bind(((SqlCall) query).operand(0), environment, environment),
              null,
              environment);
      default ->
          throw SqlState.SYNTAX_ERROR.error(
              "A query must start with SELECT, WITH, VALUES or TABLE.");
    };
  }

  private static FromItem from(SqlSelect select, Environment environment) {
    SqlNode from = select.getFrom();
    return from == null
        ? new FromItem(TranslatedQuery.oneRow(), FromNames.NONE)
        : FromItems.bind(from, environment, environment);
  }

  private static TranslatedQuery selectAll(
      FromItem rows, @Nullable SqlOrderBy tail, Environment environment) {
    SqlNodeList star = SqlNodeList.of(SqlIdentifier.star(SqlParserPos.ZERO));
    return new Select(SqlNodes.select(star), tail, rows, environment).bind(List.of());
  }
}
