/**
 * The difference between two versions of a table, as positions in data files. Reads, through {@code
 * scan}, only the manifests and deletes that differ. It has nothing to do with Delta Lake.
 */
@NullMarked
package dev.anabranch.storage.delta;

import org.jspecify.annotations.NullMarked;
