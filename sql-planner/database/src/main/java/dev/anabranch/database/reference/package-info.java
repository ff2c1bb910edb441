/** Keeps foreign keys: their checks after statements, commits and merges, and their actions. */
@NullMarked
package dev.anabranch.database.reference;

import org.jspecify.annotations.NullMarked;
