/**
 * The narrow views of a running statement that are given to the code that changes, checks and
 * merges rows. Neither reaches a transaction. {@code Checks}, which needs no more than that, runs
 * the checks that guard merges.
 */
@NullMarked
package dev.anabranch.database.context;

import org.jspecify.annotations.NullMarked;
