/**
 * Name resolution: what a statement's table names, {@code AT} clauses and table functions refer to,
 * and which lookups its plan depends on. It reads catalogs through the transaction, and writes
 * nothing.
 */
@NullMarked
package dev.anabranch.database.resolve;

import org.jspecify.annotations.NullMarked;
