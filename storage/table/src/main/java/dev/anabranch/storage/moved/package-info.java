/**
 * Serves a moved, copied or cloned warehouse to engines that follow Iceberg's absolute paths. They
 * read local copies of its metadata, and their commits get the first paths back. No commit names a
 * copy.
 */
@NullMarked
package dev.anabranch.storage.moved;

import org.jspecify.annotations.NullMarked;
