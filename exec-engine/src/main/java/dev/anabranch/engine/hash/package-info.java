/**
 * Hash functions, Bloom filters and the hash tables of joins and aggregations. Works on vectors,
 * and knows nothing of plans or operators.
 */
@NullMarked
package dev.anabranch.engine.hash;

import org.jspecify.annotations.NullMarked;
