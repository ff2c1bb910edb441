/**
 * {@code SYNC}: keeps tables up to date with those of a source database, by full copy, by cursor or
 * by change data capture. Rows and their checkpoint are staged in one transaction.
 */
@NullMarked
package dev.anabranch.ingest.sync;

import org.jspecify.annotations.NullMarked;
