/** What {@code SET}, {@code RESET} and {@code SHOW} know: our own settings, and PostgreSQL's. */
@NullMarked
package dev.anabranch.database.setting;

import org.jspecify.annotations.NullMarked;
