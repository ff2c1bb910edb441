/**
 * Serves a warehouse as an Iceberg REST catalog: HTTP and who may ask. The protocol is storage's.
 */
@NullMarked
package dev.anabranch.jdbc.rest;

import org.jspecify.annotations.NullMarked;
