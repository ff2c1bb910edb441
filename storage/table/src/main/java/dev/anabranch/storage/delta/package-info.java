/**
 * The difference between two states of a table, as positions in data files. It reads only what
 * differs.
 */
@NullMarked
package dev.anabranch.storage.delta;

import org.jspecify.annotations.NullMarked;
