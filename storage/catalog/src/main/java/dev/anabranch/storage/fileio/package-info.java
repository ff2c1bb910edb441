/**
 * Iceberg's {@code FileIO} over object stores: which store a location is in, and which files are
 * the warehouse's own or not yet committed.
 */
@NullMarked
package dev.anabranch.storage.fileio;

import org.jspecify.annotations.NullMarked;
