/** The catalog, its history and its files as rows. It only reads. */
@NullMarked
package dev.anabranch.database.system;

import org.jspecify.annotations.NullMarked;
