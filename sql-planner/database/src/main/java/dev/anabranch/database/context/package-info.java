/**
 * What a running statement offers to the code that changes and merges rows. Neither interface
 * reaches a transaction.
 */
@NullMarked
package dev.anabranch.database.context;

import org.jspecify.annotations.NullMarked;
