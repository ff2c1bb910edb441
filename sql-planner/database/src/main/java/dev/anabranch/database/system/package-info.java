/**
 * The system tables: the catalog, its history, its files and the driver's own activity, as rows. It
 * only reads.
 */
@NullMarked
package dev.anabranch.database.system;

import org.jspecify.annotations.NullMarked;
