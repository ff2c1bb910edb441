/** Plans as text, with what a run of them did. Uses the engine from outside. */
@NullMarked
package dev.anabranch.engine.explain;

import org.jspecify.annotations.NullMarked;
