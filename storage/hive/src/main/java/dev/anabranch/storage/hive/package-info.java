/** Attaches a Hive Metastore. No other package touches Hive's client. */
@NullMarked
package dev.anabranch.storage.hive;

import org.jspecify.annotations.NullMarked;
