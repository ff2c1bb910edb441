/**
 * Files outside the warehouse: finding them, and reading and writing their CSV and JSON records. It
 * knows no column types.
 */
@NullMarked
package dev.anabranch.storage.text;

import org.jspecify.annotations.NullMarked;
