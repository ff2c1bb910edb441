/** Aggregate functions with their accumulators, and the declarations of window functions. */
@NullMarked
package dev.anabranch.engine.function.aggregate;

import org.jspecify.annotations.NullMarked;
