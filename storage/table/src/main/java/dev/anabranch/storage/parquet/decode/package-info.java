/**
 * Turns the bytes of one Parquet page into values. It knows no file, and trusts no length that it
 * reads.
 */
@NullMarked
package dev.anabranch.storage.parquet.decode;

import org.jspecify.annotations.NullMarked;
