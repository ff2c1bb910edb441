/**
 * The remaining operators: filter, project, limit, series, unnest, write, shared subqueries and
 * recursion. Built on {@code operator}; a recursive {@code UNION} also uses joins and aggregation.
 */
@NullMarked
package dev.anabranch.engine.relational;

import org.jspecify.annotations.NullMarked;
