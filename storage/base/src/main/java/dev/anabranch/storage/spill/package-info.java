/** Temporary files of batches. Uses vectors, settings and the event log, and no object store. */
@NullMarked
package dev.anabranch.storage.spill;

import org.jspecify.annotations.NullMarked;
