/** Sorting: radix sort in memory, external merge sort, and top-N. Built on {@code operator}. */
@NullMarked
package dev.anabranch.engine.sort;

import org.jspecify.annotations.NullMarked;
