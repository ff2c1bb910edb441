/**
 * Calcite's validator: it resolves a query's names, expands its stars and aliases, and checks its
 * grouping. It derives no types, and asks the function registry only whether a name exists and is
 * an aggregate.
 */
@NullMarked
package dev.anabranch.compiler.validate.query;

import org.jspecify.annotations.NullMarked;
