/**
 * A class for each statement. Those that define objects or move refs have packages of their own.
 */
@NullMarked
package dev.anabranch.database.statement;

import org.jspecify.annotations.NullMarked;
