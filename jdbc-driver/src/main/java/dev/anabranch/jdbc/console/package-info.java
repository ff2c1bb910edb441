/**
 * The read-only web console: one page, and the JSON routes that only it uses. It reads history from
 * the warehouse directly and rows through SQL, and writes nothing.
 */
@NullMarked
package dev.anabranch.jdbc.console;

import org.jspecify.annotations.NullMarked;
