/**
 * The scalar functions, with a class for each section of the reference. Built on {@code function}
 * and its casts and operators.
 */
@NullMarked
package dev.anabranch.engine.function.scalar;

import org.jspecify.annotations.NullMarked;
