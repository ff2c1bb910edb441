/**
 * Keeps branches, tags and the pointers to tables in a Nessie server, which other engines share.
 * What Nessie has no place for stays in the warehouse, under a hash that the Nessie commit names.
 */
@NullMarked
package dev.anabranch.storage.nessie;

import org.jspecify.annotations.NullMarked;
