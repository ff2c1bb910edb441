/** The program that the build and the launcher run, to learn which classes a new JVM needs. */
@NullMarked
package dev.anabranch.jdbc.startup;

import org.jspecify.annotations.NullMarked;
