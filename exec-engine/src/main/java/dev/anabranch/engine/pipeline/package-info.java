/**
 * The engine's entry point: compiles a plan into operators and streams its rows. May use every
 * operator.
 */
@NullMarked
package dev.anabranch.engine.pipeline;

import org.jspecify.annotations.NullMarked;
