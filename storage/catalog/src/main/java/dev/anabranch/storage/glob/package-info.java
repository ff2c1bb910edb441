/** Finds the objects of a store that match a pattern, listing as few folders as it can. */
@NullMarked
package dev.anabranch.storage.glob;

import org.jspecify.annotations.NullMarked;
