/**
 * Arrays in Arrow's columnar format, off the heap, and the loops that move vectors into and out of
 * them. Uses only vectors, types and Arrow's allocator.
 */
@NullMarked
package dev.anabranch.storage.arrow.array;

import org.jspecify.annotations.NullMarked;
