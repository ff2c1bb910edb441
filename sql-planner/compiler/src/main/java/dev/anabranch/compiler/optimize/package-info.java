/**
 * Rewrites a plan into an equal, faster one. Uses the engine's plans and functions, and nothing of
 * Calcite.
 */
@NullMarked
package dev.anabranch.compiler.optimize;

import org.jspecify.annotations.NullMarked;
