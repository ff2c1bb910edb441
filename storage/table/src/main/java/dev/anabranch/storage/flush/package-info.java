/**
 * Moves committed tails from the log into Iceberg's files, and decides when. A flush is no commit:
 * it changes no ref and no hash.
 */
@NullMarked
package dev.anabranch.storage.flush;

import org.jspecify.annotations.NullMarked;
