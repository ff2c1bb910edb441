/**
 * Builds the plans that diff and merge a table's rows, by primary key or as multisets. Uses only
 * {@code plan} and {@code expression}, and runs nothing.
 */
@NullMarked
package dev.anabranch.engine.rowmerge;

import org.jspecify.annotations.NullMarked;
