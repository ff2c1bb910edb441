/**
 * The locks that one database's transactions hold on tables and rows. They only spare transactions
 * conflicts: a commit is checked whatever locks there were.
 */
@NullMarked
package dev.anabranch.database.lock;

import org.jspecify.annotations.NullMarked;
