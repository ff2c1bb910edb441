/** Temporary files of batches. Uses only vectors and settings. */
@NullMarked
package dev.anabranch.storage.spill;

import org.jspecify.annotations.NullMarked;
