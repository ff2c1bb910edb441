/**
 * Derives the type of each expression, chooses overloads and casts, and turns subqueries into
 * joins. It uses scope, validate and the function registry.
 */
@NullMarked
package dev.anabranch.compiler.translate.expression;

import org.jspecify.annotations.NullMarked;
