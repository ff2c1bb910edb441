/**
 * Finds the rows that position deletes, deletion vectors and equality deletes remove. Reads the
 * delete files through {@code scan.datafile} and {@code scan.morsel}.
 */
@NullMarked
package dev.anabranch.storage.scan.delete;

import org.jspecify.annotations.NullMarked;
