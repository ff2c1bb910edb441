package dev.anabranch.compiler.translate;

import dev.anabranch.compiler.parse.query.UnionByName;
import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.translate.scope.TranslatedQuery;
import dev.anabranch.compiler.validate.query.SqlNodes;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;

/** A recursive common table expression: {@code seed UNION [ALL] step}. */
final class RecursiveCte {
  /** A type may widen once for each kind on the way from NULL to DOUBLE. */
  private static final int MAX_WIDENINGS = 4;

  private final SqlWithItem item;
  private final String name;

  private RecursiveCte(SqlWithItem item) {
    this.item = item;
    this.name = item.name.getSimple();
  }

  static TranslatedQuery bind(SqlWithItem item, Environment environment) {
    return new RecursiveCte(item).bind(item.query, environment);
  }

  private TranslatedQuery bind(SqlNode query, Environment environment) {
    if (query instanceof SqlWith with) {
      return CommonTables.bind(with, withoutItself(environment), inner -> bind(with.body, inner));
    } else if (query instanceof SqlOrderBy) {
      throw SqlState.NOT_SUPPORTED.error(
          "ORDER BY and LIMIT are not supported in the recursive query '%s'.", name);
    } else if (query.getKind() != SqlKind.UNION
        || ((SqlCall) query).getOperator() instanceof UnionByName) {
      throw malformed();
    }
    SqlCall union = (SqlCall) query;
    TranslatedQuery seed =
        withoutItself(environment)
            .translate(union.operand(0))
            .renamed(SqlNodes.names(item.columnList), name);
    if (CommonTables.mentions(union.operand(1)).getOrDefault(Names.fold(name), 0) > 1) {
      throw SqlState.INVALID_RECURSION.error(
          "The recursive query '%s' may read itself only once.", name);
    }
    int id = environment.translation().nextSharedId();
    List<DataType> types = seed.types();
    for (int attempt = 0; ; attempt++) {
      List<Column> columns = SetOperations.newColumns(seed, types);
      TranslatedQuery step =
          environment
              .with(name, () -> TranslatedQuery.of(CommonTables.reread(id, columns)))
              .translate(union.operand(1));
      List<DataType> wider =
          SetOperations.commonTypes(List.of(seed.convertedTo(types), step), "UNION").stream()
              .map(RecursiveCte::widened)
              .toList();
      if (wider.equals(types) || attempt == MAX_WIDENINGS) {
        boolean distinct = !SetOperations.keepsDuplicates(union);
        return TranslatedQuery.of(
            new Plan.Recursive(
                id,
                seed.convertedTo(types).plan(),
                step.convertedTo(types).plan(),
                distinct,
                columns));
      }
      types = wider;
    }
  }

  /**
   * Arithmetic adds digits to a decimal in each iteration, so it starts at the maximum precision.
   */
  private static DataType widened(DataType type) {
    return type.kind() == TypeKind.DECIMAL
        ? DataType.decimal(DataType.MAX_DECIMAL_DIGITS, type.scale())
        : type;
  }

  private Environment withoutItself(Environment environment) {
    return environment.with(
        name,
        () -> {
          throw malformed();
        });
  }

  private AnabranchException malformed() {
    return SqlState.INVALID_RECURSION.error(
        "The recursive query '%s' must be a UNION [ALL] whose last part alone reads it.", name);
  }
}
