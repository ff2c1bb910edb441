/** The statements about remotes. {@code storage.remote} does the copying. */
@NullMarked
package dev.anabranch.database.statement.remote;

import org.jspecify.annotations.NullMarked;
