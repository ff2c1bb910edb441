/**
 * Estimates rows and distinct values for the optimizer, from manifests' bounds and from small
 * samples read through {@code scan.morsel}.
 */
@NullMarked
package dev.anabranch.storage.scan.estimate;

import org.jspecify.annotations.NullMarked;
