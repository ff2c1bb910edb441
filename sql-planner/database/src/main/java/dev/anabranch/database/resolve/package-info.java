/** One run of a statement: what its names and AT clauses mean, and all that it may use. */
@NullMarked
package dev.anabranch.database.resolve;

import org.jspecify.annotations.NullMarked;
