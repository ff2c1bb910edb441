/** The statements that create, alter and drop objects, within a transaction. */
@NullMarked
package dev.anabranch.database.statement.ddl;

import org.jspecify.annotations.NullMarked;
