/** Operators: comparisons, arithmetic, LIKE and IN. These are the hot loops. */
@NullMarked
package dev.anabranch.engine.function.operator;

import org.jspecify.annotations.NullMarked;
