/**
 * The one interface through which SQL uses any catalog: the warehouse at a ref, or an attached
 * server. Versioning is a capability that only some have.
 */
@NullMarked
package dev.anabranch.storage.access;

import org.jspecify.annotations.NullMarked;
