/** Reads the rows of a table's tail, which are in memory, as part of a scan. */
@NullMarked
package dev.anabranch.storage.scan.tail;

import org.jspecify.annotations.NullMarked;
