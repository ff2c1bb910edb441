/** Columns of values in flight, and their conversion to Java objects. */
@NullMarked
package dev.anabranch.storage.vector;

import org.jspecify.annotations.NullMarked;
