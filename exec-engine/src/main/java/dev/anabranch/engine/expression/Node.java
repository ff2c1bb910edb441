package dev.anabranch.engine.expression;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;

/** A compiled expression. It has a value for each row of its scope, computed when first asked. */
abstract class Node {
  private final ActiveRows scope;
  private long visit = -1;
  private Vector value;

  /** The node's own buffer, which {@link #compute} may fill and return. */
  final Vector out;

  Node(ActiveRows scope, DataType type) {
    this.scope = scope;
    this.out = new Vector(type);
    this.value = out;
  }

  final Vector get() {
    if (visit != scope.visit()) {
      if (scope.size() == 0) {
        out.reset(0);
        value = out;
      } else {
        value = compute(scope.size());
      }
      visit = scope.visit();
    }
    return value;
  }

  /** The values of the scope's rows, of which there is at least one. */
  abstract Vector compute(int size);
}
