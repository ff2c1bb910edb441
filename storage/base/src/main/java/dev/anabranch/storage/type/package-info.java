/** SQL types, shared by tables, vectors and plans. Uses only errors. */
@NullMarked
package dev.anabranch.storage.type;

import org.jspecify.annotations.NullMarked;
