/**
 * Runs inserts of listed rows and changes by key with no operators, alone or as a batch. Anything
 * else falls back on the full plan.
 */
@NullMarked
package dev.anabranch.database.modify.direct;

import org.jspecify.annotations.NullMarked;
