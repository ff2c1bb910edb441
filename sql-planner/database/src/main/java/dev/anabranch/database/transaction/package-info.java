/** Snapshots, savepoints and commits of one connection. It runs no statement itself. */
@NullMarked
package dev.anabranch.database.transaction;

import org.jspecify.annotations.NullMarked;
