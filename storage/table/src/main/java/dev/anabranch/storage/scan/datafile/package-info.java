/** Opens an Iceberg table's data and delete files, and finds the table's fields in them. */
@NullMarked
package dev.anabranch.storage.scan.datafile;

import org.jspecify.annotations.NullMarked;
