/** The public API: a Driver and a DataSource. Every other package is internal and may change. */
@NullMarked
package dev.anabranch.jdbc;

import org.jspecify.annotations.NullMarked;
