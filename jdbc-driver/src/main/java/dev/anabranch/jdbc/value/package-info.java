/**
 * Maps SQL types to JDBC's, and converts parameter values. It uses the engine's casts, and never a
 * session.
 */
@NullMarked
package dev.anabranch.jdbc.value;

import org.jspecify.annotations.NullMarked;
