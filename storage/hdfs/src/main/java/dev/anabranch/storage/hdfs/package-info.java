/** The object store for HDFS, a plug-in. Only this package and {@code hive} touch Hadoop. */
@NullMarked
package dev.anabranch.storage.hdfs;

import org.jspecify.annotations.NullMarked;
