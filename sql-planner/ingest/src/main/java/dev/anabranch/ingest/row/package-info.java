/**
 * Converts external text, JSON and typed values into batches of a table's types, and tracks the
 * rejected rows. An ambiguous value is an error, never a guess. It opens no file, and touches no
 * table.
 */
@NullMarked
package dev.anabranch.ingest.row;

import org.jspecify.annotations.NullMarked;
