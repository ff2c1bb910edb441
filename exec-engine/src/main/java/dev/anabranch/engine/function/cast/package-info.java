/** Conversions between types, and the parsing of values from text. Built on {@code function}. */
@NullMarked
package dev.anabranch.engine.function.cast;

import org.jspecify.annotations.NullMarked;
