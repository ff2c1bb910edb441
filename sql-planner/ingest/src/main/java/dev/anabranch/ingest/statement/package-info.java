/**
 * The statements that load files and Kafka topics, export files, and manage pipes. A load stages
 * its rows and its load record in one transaction, so they commit together.
 */
@NullMarked
package dev.anabranch.ingest.statement;

import org.jspecify.annotations.NullMarked;
