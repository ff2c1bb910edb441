/**
 * The command line: the shell, the script runner, and the subcommands that start servers and run
 * pipes. It is the only package that prints.
 */
@NullMarked
package dev.anabranch.jdbc.shell;

import org.jspecify.annotations.NullMarked;
