/** What a database's connections are running, and ran lately. It knows nothing of sessions. */
@NullMarked
package dev.anabranch.database.monitor;

import org.jspecify.annotations.NullMarked;
