/** Finds the rows that position deletes, deletion vectors and equality deletes remove. */
@NullMarked
package dev.anabranch.storage.scan.delete;

import org.jspecify.annotations.NullMarked;
