/** Programs to copy. They use nothing but java.sql. */
@NullMarked
package dev.anabranch.examples;

import org.jspecify.annotations.NullMarked;
