/**
 * The interfaces of the plug-ins that read MySQL's binary log and Kafka topics. Uses only settings
 * and errors.
 */
@NullMarked
package dev.anabranch.storage.feed;

import org.jspecify.annotations.NullMarked;
