/**
 * Calcite's validator with our types and functions: it resolves a query's names, expands its stars
 * and aliases, and checks its grouping. It touches validate and the function registry.
 */
@NullMarked
package dev.anabranch.compiler.validate.query;

import org.jspecify.annotations.NullMarked;
