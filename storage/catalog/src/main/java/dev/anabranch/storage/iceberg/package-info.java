/**
 * Opens a catalog's table entries as Iceberg tables, edits them and writes their metadata files,
 * with field ids that all branches agree on. Uses the object store, {@code commit} and {@code log}.
 * It moves no ref and reads no rows.
 */
@NullMarked
package dev.anabranch.storage.iceberg;

import org.jspecify.annotations.NullMarked;
