/** Types expressions against the function registry, and evaluates them over batches. */
@NullMarked
package dev.anabranch.engine.expression;

import org.jspecify.annotations.NullMarked;
