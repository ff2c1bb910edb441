/**
 * Serves a warehouse as an Iceberg REST catalog. It handles HTTP and authentication; the protocol
 * itself is in the storage modules.
 */
@NullMarked
package dev.anabranch.jdbc.rest;

import org.jspecify.annotations.NullMarked;
