/**
 * {@code EXPLAIN}: plans as text, with the rows and times of a run. It runs plans through {@code
 * pipeline}, and no other package of the engine uses it.
 */
@NullMarked
package dev.anabranch.engine.explain;

import org.jspecify.annotations.NullMarked;
