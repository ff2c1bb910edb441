package dev.anabranch.engine.expression;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression that runs only on the rows it is given. */
final class Branch {
  private final @Nullable ActiveRows narrowed;
  private final Node node;

  /** If {@code getsAllRows}, it is compiled in {@code scope} and shares its subexpressions. */
  Branch(ActiveRows scope, Expr expression, DataType type, boolean getsAllRows) {
    narrowed = getsAllRows ? null : scope.branch();
    node = (narrowed == null ? scope : narrowed).compile(Exprs.cast(expression, type));
  }

  /** Value i belongs to {@code rows[i]}. */
  Vector evaluate(int[] rows, int count) {
    if (narrowed != null) {
      narrowed.enter(rows, count);
    }
    return node.get();
  }

  /** A short-circuit chain: each branch runs on the rows that the earlier ones left undecided. */
  static Branch[] chain(ActiveRows scope, List<Expr> expressions, DataType type) {
    Branch[] branches = new Branch[expressions.size()];
    for (int i = 0; i < branches.length; i++) {
      branches[i] = new Branch(scope, expressions.get(i), type, i == 0);
    }
    return branches;
  }
}
