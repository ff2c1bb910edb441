/** {@code SYNC}: keeps tables up to date with those of another database. */
@NullMarked
package dev.anabranch.ingest.sync;

import org.jspecify.annotations.NullMarked;
