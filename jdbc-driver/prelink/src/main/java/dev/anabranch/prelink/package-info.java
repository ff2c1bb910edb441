/**
 * A step of the build, and no part of any jar. It does to a packaged jar what each new JVM would
 * otherwise do at its first statements. It knows the driver only as a program to run.
 */
@NullMarked
package dev.anabranch.prelink;

import org.jspecify.annotations.NullMarked;
