/**
 * What the shell, the console and the REST server share. They need typed values, which JDBC hides,
 * so they use a session directly.
 */
@NullMarked
package dev.anabranch.jdbc.tool;

import org.jspecify.annotations.NullMarked;
