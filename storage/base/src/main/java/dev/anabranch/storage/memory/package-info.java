/** Counts the memory of statements and caches against one budget. Uses only errors. */
@NullMarked
package dev.anabranch.storage.memory;

import org.jspecify.annotations.NullMarked;
