/**
 * The one exception with its SQLSTATEs, and a statement's cancellation and progress. Uses no other
 * package of ours.
 */
@NullMarked
package dev.anabranch.storage.error;

import org.jspecify.annotations.NullMarked;
