/** Hands results to applications as Arrow vectors. Nothing loads it until one asks. */
@NullMarked
package dev.anabranch.storage.arrow;

import org.jspecify.annotations.NullMarked;
