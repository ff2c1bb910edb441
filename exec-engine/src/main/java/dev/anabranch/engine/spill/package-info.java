/** Temporary files of batches. Uses only vectors. */
@NullMarked
package dev.anabranch.engine.spill;

import org.jspecify.annotations.NullMarked;
