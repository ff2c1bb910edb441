/**
 * What the parser makes of a statement: a record for each, in families that have a visitor. Queries
 * and expressions stay opaque until they are bound.
 */
@NullMarked
package dev.anabranch.compiler.syntax;

import org.jspecify.annotations.NullMarked;
