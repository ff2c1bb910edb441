/** Turns text into statements, with Calcite's parser extended. It looks at no table. */
@NullMarked
package dev.anabranch.compiler.parse;

import org.jspecify.annotations.NullMarked;
