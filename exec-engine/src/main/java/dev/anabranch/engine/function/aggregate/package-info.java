/**
 * Aggregate functions with their accumulators, and the declarations of window functions. Works on
 * vectors and group numbers, and knows nothing of hash tables or operators.
 */
@NullMarked
package dev.anabranch.engine.function.aggregate;

import org.jspecify.annotations.NullMarked;
