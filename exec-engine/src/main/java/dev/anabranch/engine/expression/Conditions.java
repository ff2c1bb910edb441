package dev.anabranch.engine.expression;

import dev.anabranch.engine.plan.Expr;

final class Conditions {
  private Conditions() {}

  static Condition compile(Expr condition, Scope scope, boolean first) {
    return (rows, count, out) -> 0;
  }
}
