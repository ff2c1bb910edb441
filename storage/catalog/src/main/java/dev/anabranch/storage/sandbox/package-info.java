/** A warehouse as it was at one moment, under a temporary overlay. Uses the stores and the log. */
@NullMarked
package dev.anabranch.storage.sandbox;

import org.jspecify.annotations.NullMarked;
