/**
 * One connection's transactions: snapshots, read sets, savepoints, commits and retries. It runs no
 * statement or query itself, and leaves such steps to {@code CommitSteps}.
 */
@NullMarked
package dev.anabranch.database.transaction;

import org.jspecify.annotations.NullMarked;
