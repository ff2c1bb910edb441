/** Joins of every kind: hashed, nested-loop and lateral, in memory or partition by partition. */
@NullMarked
package dev.anabranch.engine.join;

import org.jspecify.annotations.NullMarked;
