/**
 * Hands out field ids and identity values that no two branches share, by reserving them in the log.
 */
@NullMarked
package dev.anabranch.storage.ids;

import org.jspecify.annotations.NullMarked;
