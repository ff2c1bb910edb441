/**
 * Merges three versions of one table: its shape, its rows and its constraints. What commits have to
 * say is handed in.
 */
@NullMarked
package dev.anabranch.database.merge.table;

import org.jspecify.annotations.NullMarked;
