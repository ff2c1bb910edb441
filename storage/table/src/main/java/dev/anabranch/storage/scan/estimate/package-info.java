/** Estimates rows and distinct values for the optimizer, from bounds and small samples. */
@NullMarked
package dev.anabranch.storage.scan.estimate;

import org.jspecify.annotations.NullMarked;
