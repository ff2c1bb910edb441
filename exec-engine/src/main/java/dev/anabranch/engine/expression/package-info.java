/**
 * Types expressions against the function registry, and evaluates them a batch at a time. Uses
 * {@code plan} and the {@code function} packages, and knows no operator.
 */
@NullMarked
package dev.anabranch.engine.expression;

import org.jspecify.annotations.NullMarked;
