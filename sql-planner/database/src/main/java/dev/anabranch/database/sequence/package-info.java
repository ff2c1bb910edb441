/** Sequences and identities: their options, and the functions that draw from them. */
@NullMarked
package dev.anabranch.database.sequence;

import org.jspecify.annotations.NullMarked;
