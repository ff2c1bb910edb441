/** The URL and its properties. Uses only errors. */
@NullMarked
package dev.anabranch.storage.config;

import org.jspecify.annotations.NullMarked;
