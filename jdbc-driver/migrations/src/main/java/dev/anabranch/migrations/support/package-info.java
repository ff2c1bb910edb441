/**
 * What the plug-ins of both migration tools share. It knows neither tool, and reaches the database
 * through {@code java.sql} alone.
 */
@NullMarked
package dev.anabranch.migrations.support;

import org.jspecify.annotations.NullMarked;
