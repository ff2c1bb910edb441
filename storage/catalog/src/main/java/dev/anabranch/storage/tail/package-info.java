/**
 * Tails: the small changes that follow a table's Iceberg snapshot, and wait in the log until a
 * flush moves them to Parquet. Everything here is immutable, and shared by transactions and
 * branches.
 */
@NullMarked
package dev.anabranch.storage.tail;

import org.jspecify.annotations.NullMarked;
