/** Connections and statements over the planner's session. */
@NullMarked
package dev.anabranch.jdbc.connection;

import org.jspecify.annotations.NullMarked;
