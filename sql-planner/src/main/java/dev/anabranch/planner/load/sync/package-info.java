/** {@code SYNC}: keeps tables up to date with those of another database. */
@NullMarked
package dev.anabranch.planner.load.sync;

import org.jspecify.annotations.NullMarked;
