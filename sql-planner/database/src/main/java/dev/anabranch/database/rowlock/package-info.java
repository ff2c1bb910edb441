/**
 * Finds the locks that statements need on tables and rows, and checks that no other process has
 * broken them.
 */
@NullMarked
package dev.anabranch.database.rowlock;

import org.jspecify.annotations.NullMarked;
