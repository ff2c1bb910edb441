/** The boundary of a JDBC call: its class loader and its SQLExceptions. Uses only errors. */
@NullMarked
package dev.anabranch.jdbc.call;

import org.jspecify.annotations.NullMarked;
