/** Declares the scalar functions, a class for each section of the reference. */
@NullMarked
package dev.anabranch.engine.function.scalar;

import org.jspecify.annotations.NullMarked;
