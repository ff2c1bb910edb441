package dev.anabranch.compiler.translate;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.parse.AtOperator;
import dev.anabranch.compiler.parse.query.LockingQuery;
import dev.anabranch.compiler.syntax.Locking;
import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.compiler.validate.NamedColumn;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.scalar.SessionFunctions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/**
 * The locking clauses of a {@code SELECT}. Its plan takes no lock: it claims the rows that it
 * returns, and the statement locks them afterwards. {@code SKIP LOCKED} filters before the limit.
 */
final class RowLocks {
  /** {@code key} is the table's primary key in the order of its columns, or else all of them. */
  private record Locked(String request, boolean skips, List<Column> key) {
    Expr call(String function) {
      List<Expr> arguments = new ArrayList<>(List.of(Literals.text(request)));
      arguments.addAll(key);
      return Functions.call(function, arguments);
    }
  }

  private final List<Locking> clauses;
  private final FromNames names;
  private final Environment environment;
  private final List<Locked> locked = new ArrayList<>();
  private final Set<String> seen = new HashSet<>();

  RowLocks(SqlSelect select, @Nullable SqlOrderBy tail, FromNames names, Environment environment) {
    this.clauses = tail instanceof LockingQuery query ? query.locks() : List.of();
    this.names = names;
    this.environment = environment;
    if (clauses.isEmpty()) {
      return;
    }
    SqlNode from = select.getFrom();
    if (from != null) {
      visit(from, null, false);
    } else if (!names.columns().isEmpty()) {
      throw refusal("UNION, INTERSECT, EXCEPT, VALUES or TABLE");
    }
    for (Locking clause : clauses) {
      for (String table : clause.tables()) {
        if (!seen.contains(Names.fold(table))) {
          throw SqlState.UNKNOWN_TABLE.error(
              "The locking clause names '%s', which is not in FROM.", table);
        }
      }
    }
  }

  private void visit(SqlNode item, @Nullable String alias, boolean padded) {
    if (item instanceof SqlJoin join && alias == null) {
      JoinType type = join.getJoinType();
      visit(join.getLeft(), null, padded || type.generatesNullsOnLeft());
      if (type != JoinType.LEFT_SEMI_JOIN && type != JoinType.LEFT_ANTI_JOIN) {
        visit(join.getRight(), null, padded || type.generatesNullsOnRight());
      }
    } else if (item.getKind() == SqlKind.AS) {
      SqlCall as = (SqlCall) item;
      visit(as.operand(0), as.<SqlIdentifier>operand(1).getSimple(), padded);
    } else if (item.getKind() == SqlKind.LATERAL || item.getKind() == SqlKind.TABLE_REF) {
      visit(((SqlCall) item).operand(0), alias, padded);
    } else {
      List<String> path =
          AtOperator.tableOf(item) instanceof SqlIdentifier name ? name.names : List.of();
      String label =
          Names.fold(alias != null ? alias : path.isEmpty() ? "" : path.get(path.size() - 1));
      seen.add(label);
      for (Locking clause : clauses) {
        boolean named = clause.tables().stream().anyMatch(table -> Names.same(table, label));
        if (named || (clause.tables().isEmpty() && !isComputed(item, path))) {
          lock(item, path, alias == null ? path : List.of(alias), clause, padded);
        }
      }
    }
  }

  /** Such rows are stored nowhere, and a clause that names no table passes them over. */
  private boolean isComputed(SqlNode item, List<String> path) {
    return TableFunctions.isCall(item)
        || item.getKind() == SqlKind.VALUES
        || (item instanceof SqlIdentifier
            && path.size() == 1
            && environment.commonTables().containsKey(Names.fold(path.get(0))));
  }

  private void lock(
      SqlNode item, List<String> path, List<String> label, Locking clause, boolean padded) {
    if (path.isEmpty() || isComputed(item, path)) {
      throw SqlState.NOT_SUPPORTED.error(
          "Locking the rows of a subquery is not supported. Move the clause into it, or name a table with OF.");
    } else if (padded) {
      throw SqlState.NOT_SUPPORTED.error(
          "Locking the nullable side of an outer join is not supported. Name the other side with OF.");
    }
    String request = environment.namespace().lockRequest(path, AtOperator.versionOf(item), clause);
    if (request != null) {
      FromNames.Table table = requireNonNull(names.table(label));
      List<Column> key =
          FromNames.visible(table.columns()).stream()
              .map(NamedColumn::column)
              .filter(column -> table.primaryKey().isEmpty() || table.primaryKey().contains(column))
              .toList();
      locked.add(new Locked(request, clause.waiting() == Locking.Wait.SKIP_LOCKED, key));
    }
  }

  /** Fails if there is a clause, and a row of the result no longer stands for stored rows. */
  void refuseIf(boolean condensed, String construct) {
    if (condensed && !clauses.isEmpty()) {
      throw refusal(construct);
    }
  }

  private static AnabranchException refusal(String construct) {
    return SqlState.NOT_SUPPORTED.error("A locking clause is not supported with %s.", construct);
  }

  Plan skipLocked(Plan rows) {
    Plan free = rows;
    for (Locked table : locked) {
      if (table.skips()) {
        free = new Plan.Filter(free, table.call(SessionFunctions.ROW_IS_FREE));
      }
    }
    return free;
  }

  /** The columns that {@link #claim} reads. */
  List<Column> keys() {
    return locked.stream().flatMap(table -> table.key().stream()).distinct().toList();
  }

  Plan claim(Plan rows) {
    Plan claimed = rows;
    for (Locked table : locked) {
      claimed = new Plan.Filter(claimed, table.call(SessionFunctions.CLAIM_ROW));
    }
    return claimed;
  }
}
