/** Conversions between types, and the parsing of values from text. */
@NullMarked
package dev.anabranch.engine.function.cast;

import org.jspecify.annotations.NullMarked;
