/**
 * What functions are made of: declarations, typing rules, kernels and accumulators. Uses only
 * storage.
 */
@NullMarked
package dev.anabranch.engine.function;

import org.jspecify.annotations.NullMarked;
