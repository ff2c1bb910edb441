package dev.anabranch.engine.function;

import dev.anabranch.storage.vector.Vector;

/** Computes one scalar function for a batch. Each call site has its own, on one thread. */
@FunctionalInterface
public interface Kernel {
  /**
   * Fills {@code out}, which is flat and has the batch's size. Each argument is flat or constant.
   * For a strict function the rows with a null argument are already null: their arguments are
   * arbitrary, and must cause no error.
   */
  void apply(Vector[] arguments, Vector out);

  /** Makes the kernel for one call site. */
  @FunctionalInterface
  interface Factory {
    Kernel create(Resolved call, EvaluationContext context);
  }
}
