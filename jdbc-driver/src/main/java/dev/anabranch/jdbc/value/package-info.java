/** Types and values as JDBC names and holds them. Uses storage's types and the call boundary. */
@NullMarked
package dev.anabranch.jdbc.value;

import org.jspecify.annotations.NullMarked;
