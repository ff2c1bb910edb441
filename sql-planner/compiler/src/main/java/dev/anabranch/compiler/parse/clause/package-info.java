/** Clauses that several statements share, as plain values. */
@NullMarked
package dev.anabranch.compiler.parse.clause;

import org.jspecify.annotations.NullMarked;
