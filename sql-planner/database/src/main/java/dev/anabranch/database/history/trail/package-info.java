/**
 * Follows one table back through the commits, across renames and rebuilds. It reads commits and
 * catalogs, and no file of a table.
 */
@NullMarked
package dev.anabranch.database.history.trail;

import org.jspecify.annotations.NullMarked;
