/**
 * Turns parsed expressions into typed ones, and their subqueries into joins. It touches scope,
 * validate and the function registry.
 */
@NullMarked
package dev.anabranch.compiler.translate.expression;

import org.jspecify.annotations.NullMarked;
