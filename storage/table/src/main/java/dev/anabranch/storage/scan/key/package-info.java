/**
 * Finds rows by key: an index for each data file and key, and a scan of the few positions that it
 * gives. Indexes are derived from their data files, so any may be missing, and a read may write
 * one.
 */
@NullMarked
package dev.anabranch.storage.scan.key;

import org.jspecify.annotations.NullMarked;
