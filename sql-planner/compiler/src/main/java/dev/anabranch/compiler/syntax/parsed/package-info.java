/** Queries, expressions and types as the parser leaves them, to be bound later. */
@NullMarked
package dev.anabranch.compiler.syntax.parsed;

import org.jspecify.annotations.NullMarked;
