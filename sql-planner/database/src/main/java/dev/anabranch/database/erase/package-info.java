/**
 * Erasure: finds a table's rows in every retained version, stores those versions without them, and
 * says what it could not reach.
 */
@NullMarked
package dev.anabranch.database.erase;

import org.jspecify.annotations.NullMarked;
