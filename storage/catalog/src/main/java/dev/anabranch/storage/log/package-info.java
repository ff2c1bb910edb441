/**
 * The numbered log, which orders every change to a warehouse. Uses the object store and the tries
 * of {@code commit}, and reads no table.
 */
@NullMarked
package dev.anabranch.storage.log;

import org.jspecify.annotations.NullMarked;
