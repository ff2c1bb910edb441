/**
 * The plug-in of {@code feed} that reads MySQL's binary log, with Debezium's connector in this JVM.
 * Debezium stores nothing: each read is given its position and its tables' definitions.
 */
@NullMarked
package dev.anabranch.storage.cdc;

import org.jspecify.annotations.NullMarked;
