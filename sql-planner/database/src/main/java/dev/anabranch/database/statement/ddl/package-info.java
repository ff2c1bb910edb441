/**
 * The DDL statements, which create, alter and drop tables, views, schemas, indexes and checks. They
 * stage their changes in the transaction, and move no ref.
 */
@NullMarked
package dev.anabranch.database.statement.ddl;

import org.jspecify.annotations.NullMarked;
