/**
 * Enforces what a table declares of its rows, and supplies defaults and identities. Writes no row.
 */
@NullMarked
package dev.anabranch.database.constraint;

import org.jspecify.annotations.NullMarked;
