/** A connection's state and its prepared statements: all that the driver calls. */
@NullMarked
package dev.anabranch.database.session;

import org.jspecify.annotations.NullMarked;
