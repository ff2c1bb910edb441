package dev.anabranch.engine.operator;

/** The immutable description of one step of a query. It can run many times, one after another. */
public interface Operator {
  /** Starts a run. An operator that needs all its input first, such as a sort, reads it here. */
  Flow open();

  default Operator through(Transform transform) {
    return () -> open().through(transform);
  }
}
