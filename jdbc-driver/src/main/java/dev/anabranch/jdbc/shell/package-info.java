/** The command line. The only package that prints. */
@NullMarked
package dev.anabranch.jdbc.shell;

import org.jspecify.annotations.NullMarked;
