/**
 * What streams need of a table whose metadata lists only its newest snapshots: all its rows when
 * they start, and the markers of their last commits.
 */
@NullMarked
package dev.anabranch.storage.iceberg.stream;

import org.jspecify.annotations.NullMarked;
