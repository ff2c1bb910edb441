/** The object store for HDFS. The only package that touches Hadoop. */
@NullMarked
package dev.anabranch.storage.hdfs;

import org.jspecify.annotations.NullMarked;
