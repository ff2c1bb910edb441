/** The plug-in of {@code feed} that reads Kafka topics, through Kafka's own clients. */
@NullMarked
package dev.anabranch.storage.kafka;

import org.jspecify.annotations.NullMarked;
