/**
 * What a running statement offers to the code that changes and merges rows. It knows no
 * transaction.
 */
@NullMarked
package dev.anabranch.database.context;

import org.jspecify.annotations.NullMarked;
