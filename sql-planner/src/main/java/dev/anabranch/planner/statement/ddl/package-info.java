/** The statements that create, alter and drop objects, within a transaction. */
@NullMarked
package dev.anabranch.planner.statement.ddl;

import org.jspecify.annotations.NullMarked;
