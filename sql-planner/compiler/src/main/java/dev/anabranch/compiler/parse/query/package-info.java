/** Parse tree nodes for the query syntax that Calcite lacks. It touches only Calcite. */
@NullMarked
package dev.anabranch.compiler.parse.query;

import org.jspecify.annotations.NullMarked;
