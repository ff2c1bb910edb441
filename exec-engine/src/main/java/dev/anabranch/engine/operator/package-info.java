/**
 * Morsel-driven, push-based execution: sources, transforms and sinks, the threads that drive them,
 * and the spooling and partitioning of rows. Uses expressions and hashing, and knows no particular
 * operator.
 */
@NullMarked
package dev.anabranch.engine.operator;

import org.jspecify.annotations.NullMarked;
