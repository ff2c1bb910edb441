/** Public: how far a running statement has come. */
@NullMarked
package dev.anabranch.jdbc.progress;

import org.jspecify.annotations.NullMarked;
