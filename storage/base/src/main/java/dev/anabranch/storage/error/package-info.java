/** The one exception and its SQLSTATEs. Depends on nothing. */
@NullMarked
package dev.anabranch.storage.error;

import org.jspecify.annotations.NullMarked;
