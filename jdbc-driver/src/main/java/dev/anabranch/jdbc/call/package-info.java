/**
 * The boundary of a JDBC call: its class loader and its SQLExceptions. Of the other modules it uses
 * only storage's errors.
 */
@NullMarked
package dev.anabranch.jdbc.call;

import org.jspecify.annotations.NullMarked;
