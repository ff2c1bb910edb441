/**
 * What connections share: the runtime of the class loader, and each open database. It holds no
 * transaction, and runs no statement.
 */
@NullMarked
package dev.anabranch.database.runtime;

import org.jspecify.annotations.NullMarked;
