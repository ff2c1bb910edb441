/**
 * Opens a catalog's table entries as Iceberg tables, and evolves them on ids that all branches
 * agree on. Moves no ref.
 */
@NullMarked
package dev.anabranch.storage.iceberg;

import org.jspecify.annotations.NullMarked;
