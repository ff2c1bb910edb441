/** Functions that analysts bring from other dialects, and those behind samples and JSON casts. */
@NullMarked
package dev.anabranch.engine.function.analytic;

import org.jspecify.annotations.NullMarked;
