/**
 * What a catalog holds, as plain values: schemas, tables, views, checks and pipes. Their JSON is
 * part of the warehouse format. Touches no store.
 */
@NullMarked
package dev.anabranch.storage.metadata;

import org.jspecify.annotations.NullMarked;
