/**
 * Turns a parsed query into a plan. It touches validate, the function registry and the plan tree.
 */
@NullMarked
package dev.anabranch.compiler.translate;

import org.jspecify.annotations.NullMarked;
