package dev.anabranch.compiler.translate;

import dev.anabranch.compiler.parse.query.TableOperator;
import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.translate.scope.TranslatedQuery;
import dev.anabranch.compiler.validate.Nesting;
import dev.anabranch.compiler.validate.query.SqlNodes;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/** {@code WITH}. A query that is read more than once is computed once and shared. */
final class CommonTables {
  private CommonTables() {}

  static TranslatedQuery bind(
      SqlWith with, Environment outside, Function<Environment, TranslatedQuery> body) {
    Map<String, Integer> mentions = mentions(with);
    Set<String> declared = new HashSet<>();
    List<CommonTable> tables = new ArrayList<>();
    Environment environment = outside;
    for (SqlNode node : with.withList) {
      SqlWithItem item = (SqlWithItem) node;
      String name = Names.fold(item.name.getSimple());
      if (!declared.add(name)) {
        throw SqlState.DUPLICATE_ALIAS.error("WITH declares '%s' twice.", item.name.getSimple());
      }
      // Its own step is no reader: sharing it would run a recursion to its end, past any LIMIT.
      int readers =
          mentions.getOrDefault(name, 0)
              - (item.recursive.booleanValue() ? mentions(item.query).getOrDefault(name, 0) : 0);
      CommonTable table = new CommonTable(item, environment, readers > 1);
      tables.add(table);
      environment = environment.with(name, table);
    }
    TranslatedQuery query = body.apply(environment);
    Plan plan = query.plan();
    for (int i = tables.size() - 1; i >= 0; i--) {
      plan = tables.get(i).around(plan);
    }
    return new TranslatedQuery(plan, query.columns());
  }

  /** How often each one-part name stands for a table in a {@code FROM} clause below the node. */
  static Map<String, Integer> mentions(SqlNode root) {
    Map<String, Integer> counts = new HashMap<>();
    for (SqlNode node : SqlNodes.parts(root)) {
      if (node instanceof SqlSelect select) {
        count(select.getFrom(), counts);
      } else if (node instanceof SqlJoin join) {
        count(join.getLeft(), counts);
        count(join.getRight(), counts);
      } else if (node.getKind() == SqlKind.EXPLICIT_TABLE) {
        count(((SqlCall) node).operand(0), counts);
      }
    }
    return counts;
  }

  private static void count(@Nullable SqlNode item, Map<String, Integer> counts) {
    if (item instanceof SqlIdentifier name && name.isSimple()) {
      counts.merge(Names.fold(name.getSimple()), 1, Integer::sum);
    } else if (item instanceof SqlCall clause
        && (clause.getKind() == SqlKind.AS || TableOperator.find(clause) != null)) {
      count(clause.operand(0), counts);
    }
  }

  static Plan reread(int id, List<Column> columns) {
    return new Plan.Reread(
        id,
        IntStream.range(0, columns.size()).boxed().toList(),
        columns.stream().map(Column::fresh).toList());
  }

  /** One common table expression, which supplies a plan for each reference to it. */
  private static final class CommonTable implements Supplier<TranslatedQuery> {
    private final SqlWithItem item;
    private final Environment environment;
    private final Nesting.Measured<TranslatedQuery> definition;
    private final boolean shared;
    private final int id;
    private boolean used;

    CommonTable(SqlWithItem item, Environment environment, boolean repeated) {
      this.item = item;
      this.environment = environment;
      int before = referenceCount();
      definition = environment.translation().nesting().measure(this::translate);
      // A correlated one is inlined instead, so that it can be decorrelated.
      shared = repeated && referenceCount() == before;
      id = environment.translation().nextSharedId();
    }

    private int referenceCount() {
      return environment.outer() == null ? 0 : environment.outer().referenceCount();
    }

    private TranslatedQuery translate() {
      String name = item.name.getSimple();
      return item.recursive.booleanValue() && mentions(item.query).containsKey(Names.fold(name))
          ? RecursiveCte.bind(item, environment)
          : environment.translate(item.query).renamed(SqlNodes.names(item.columnList), name);
    }

    @Override
    public TranslatedQuery get() {
      boolean first = !used;
      used = true;
      TranslatedQuery rows = environment.translation().nesting().place(definition);
      if (shared) {
        return rows.heldIn(reread(id, rows.plan().columns()));
      }
      return first ? rows : translate();
    }

    Plan around(Plan body) {
      return shared && used ? new Plan.Share(id, definition.value().plan(), body) : body;
    }
  }
}
