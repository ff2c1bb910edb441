/** The names of tables in a query that give no schema. */
@NullMarked
package dev.anabranch.compiler.parse;

import org.jspecify.annotations.NullMarked;
