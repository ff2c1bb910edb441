/** What a catalog holds: schemas, tables, views and checks, as plain values. Touches no store. */
@NullMarked
package dev.anabranch.storage.metadata;

import org.jspecify.annotations.NullMarked;
