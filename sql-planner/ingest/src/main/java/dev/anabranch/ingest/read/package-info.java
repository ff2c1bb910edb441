/**
 * The table functions that read files: their options, and the columns that files are found to have.
 */
@NullMarked
package dev.anabranch.ingest.read;

import org.jspecify.annotations.NullMarked;
