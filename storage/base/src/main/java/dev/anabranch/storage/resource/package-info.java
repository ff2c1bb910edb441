/** Reference counts and thread pools, for whatever several owners share. Knows no store or SQL. */
@NullMarked
package dev.anabranch.storage.resource;

import org.jspecify.annotations.NullMarked;
