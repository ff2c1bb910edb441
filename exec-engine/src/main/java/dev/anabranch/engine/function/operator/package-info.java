/**
 * SQL's operators: comparisons, arithmetic, LIKE and IN. These are the hot loops. Built on {@code
 * function} and {@code function.cast}.
 */
@NullMarked
package dev.anabranch.engine.function.operator;

import org.jspecify.annotations.NullMarked;
