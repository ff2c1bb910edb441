/** Sorting in memory, by runs on disk, and for the first rows only. */
@NullMarked
package dev.anabranch.engine.sort;

import org.jspecify.annotations.NullMarked;
