/**
 * The three-way merge of catalog states, and what is built on it: branch merges, cherry-picks,
 * reverts and the rebase of a transaction. It reads history, and commits merges to their target
 * branch. A table that both sides changed goes to {@code merge.table}.
 */
@NullMarked
package dev.anabranch.database.merge;

import org.jspecify.annotations.NullMarked;
