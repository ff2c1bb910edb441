/**
 * What functions are made of: declarations, typing rules, kernels and accumulators. Uses types,
 * vectors and the expressions of {@code plan}. The functions themselves are in its subpackages.
 */
@NullMarked
package dev.anabranch.engine.function;

import org.jspecify.annotations.NullMarked;
