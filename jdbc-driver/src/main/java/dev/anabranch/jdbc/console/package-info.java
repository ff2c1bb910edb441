/**
 * The read-only web page on a warehouse, and the JSON that it asks for. Those routes are private to
 * the page.
 */
@NullMarked
package dev.anabranch.jdbc.console;

import org.jspecify.annotations.NullMarked;
