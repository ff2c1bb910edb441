/** Files as sources of rows, read by many threads: for COPY INTO, read_csv and read_json. */
@NullMarked
package dev.anabranch.ingest.file;

import org.jspecify.annotations.NullMarked;
