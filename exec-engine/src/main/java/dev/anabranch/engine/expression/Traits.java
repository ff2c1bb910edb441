package dev.anabranch.engine.expression;

import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.function.cast.CastKernels;
import dev.anabranch.engine.plan.Expr;

/**
 * What rewrites may assume of an expression's top operation, whatever its arguments do.
 *
 * @param strict a null argument always makes the result null
 * @param canFail some row could make it raise an error
 * @param deterministic equal arguments give equal results throughout one statement
 */
record Traits(boolean strict, boolean canFail, boolean deterministic) {
  private static final Traits PLAIN = new Traits(false, false, true);
  private static final Traits STRICT = new Traits(true, false, true);
  private static final Lookup LOOKUP = new Lookup();

  static Traits of(Expr expression) {
    return expression.accept(LOOKUP);
  }

  private static final class Lookup implements Expr.Visitor<Traits> {
    @Override
    public Traits visit(Expr.Column column) {
      return PLAIN;
    }

    @Override
    public Traits visit(Expr.Literal literal) {
      return PLAIN;
    }

    @Override
    public Traits visit(Expr.Parameter parameter) {
      return PLAIN;
    }

    @Override
    public Traits visit(Expr.Call call) {
      Declaration function = Functions.declaration(call.function());
      return new Traits(function.isStrict(), function.canFail(), function.isDeterministic());
    }

    @Override
    public Traits visit(Expr.Cast cast) {
      return new Traits(true, CastKernels.canFail(cast), true);
    }

    @Override
    public Traits visit(Expr.And and) {
      return PLAIN;
    }

    @Override
    public Traits visit(Expr.Or or) {
      return PLAIN;
    }

    @Override
    public Traits visit(Expr.Case choice) {
      return PLAIN;
    }

    @Override
    public Traits visit(Expr.Coalesce coalesce) {
      return PLAIN;
    }

    @Override
    public Traits visit(Expr.In in) {
      return in.constants().isEmpty() ? PLAIN : STRICT;
    }

    @Override
    public Traits visit(Expr.GetField get) {
      return STRICT;
    }

    @Override
    public Traits visit(Expr.HigherOrder call) {
      return new Traits(
          false, Functions.canFail(call.body()), Functions.isDeterministic(call.body()));
    }
  }
}
