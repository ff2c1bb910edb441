/**
 * What a query's tables, type names and literals stand for, and how values are coerced. It depends
 * on no session.
 */
@NullMarked
package dev.anabranch.compiler.validate;

import org.jspecify.annotations.NullMarked;
