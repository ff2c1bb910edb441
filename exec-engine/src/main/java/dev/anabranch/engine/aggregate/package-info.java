/** Grouping. The functions' own state is in their accumulators. */
@NullMarked
package dev.anabranch.engine.aggregate;

import org.jspecify.annotations.NullMarked;
