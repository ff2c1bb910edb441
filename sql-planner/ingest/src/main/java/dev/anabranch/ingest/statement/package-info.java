/**
 * The statements that load and export files, and pipes. Rows and the record of their loading share
 * a commit.
 */
@NullMarked
package dev.anabranch.ingest.statement;

import org.jspecify.annotations.NullMarked;
