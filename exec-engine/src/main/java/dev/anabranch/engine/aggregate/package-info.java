/**
 * Hash aggregation, in parallel and with spilling, including DISTINCT, FILTER and grouping sets.
 * Built on {@code hash}, {@code sort} and {@code operator}. The aggregate functions themselves are
 * in {@code function.aggregate}.
 */
@NullMarked
package dev.anabranch.engine.aggregate;

import org.jspecify.annotations.NullMarked;
