/**
 * The driver's entry point: a connection's state and its prepared statements. It wires the other
 * packages together, and knows nothing of JDBC.
 */
@NullMarked
package dev.anabranch.database.session;

import org.jspecify.annotations.NullMarked;
