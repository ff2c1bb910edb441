/**
 * Vectors and batches, the columnar form of rows between operators, and their conversion to Java
 * objects. Uses only types, errors and the memory budget.
 */
@NullMarked
package dev.anabranch.storage.vector;

import org.jspecify.annotations.NullMarked;
