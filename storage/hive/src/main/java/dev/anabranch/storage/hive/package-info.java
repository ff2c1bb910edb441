/**
 * Attaches a Hive Metastore, as a plug-in of {@code attached}. No other package touches Hive's
 * client.
 */
@NullMarked
package dev.anabranch.storage.hive;

import org.jspecify.annotations.NullMarked;
