/**
 * Checks rows against a table's constraints, and supplies defaults and identity values. It reads
 * the table and reserves identity values, but writes no row. {@code TableRules} keeps what it has
 * bound for all statements.
 */
@NullMarked
package dev.anabranch.database.constraint;

import org.jspecify.annotations.NullMarked;
