/** Public: a JUnit 5 extension that gives each test a throw-away copy of a fixture. */
@NullMarked
package dev.anabranch.jdbc.junit;

import org.jspecify.annotations.NullMarked;
