/**
 * A class for each statement, and the context interfaces that limit what each kind can reach. DDL
 * and version control have subpackages. Statements stage their changes in the transaction, and the
 * session commits them.
 */
@NullMarked
package dev.anabranch.database.statement;

import org.jspecify.annotations.NullMarked;
