/** The JDBC URL, connection properties and statement options. Uses only errors and types. */
@NullMarked
package dev.anabranch.storage.config;

import org.jspecify.annotations.NullMarked;
