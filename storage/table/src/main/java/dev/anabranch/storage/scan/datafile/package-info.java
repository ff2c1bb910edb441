/**
 * Opens an Iceberg table's data and delete files for {@code scan.morsel}, and finds the table's
 * fields in them. It applies no deletes.
 */
@NullMarked
package dev.anabranch.storage.scan.datafile;

import org.jspecify.annotations.NullMarked;
