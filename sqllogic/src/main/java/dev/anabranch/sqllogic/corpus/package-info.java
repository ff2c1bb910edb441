/** Runs SQLite's sqllogictest corpus through JDBC, and reports each failure by cause. */
@NullMarked
package dev.anabranch.sqllogic.corpus;

import org.jspecify.annotations.NullMarked;
