/**
 * Turns a parsed query into a typed plan. It uses validate, the function registry and the plan
 * tree.
 */
@NullMarked
package dev.anabranch.compiler.translate;

import org.jspecify.annotations.NullMarked;
