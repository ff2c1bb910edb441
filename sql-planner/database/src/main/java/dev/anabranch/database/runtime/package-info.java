/** What connections share: the runtime of the class loader, and each open database. */
@NullMarked
package dev.anabranch.database.runtime;

import org.jspecify.annotations.NullMarked;
