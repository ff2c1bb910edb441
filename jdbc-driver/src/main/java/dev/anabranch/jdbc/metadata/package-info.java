/** DatabaseMetaData. It reads the system tables through SQL, and the registry of functions. */
@NullMarked
package dev.anabranch.jdbc.metadata;

import org.jspecify.annotations.NullMarked;
