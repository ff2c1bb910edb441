/**
 * Work on all of a warehouse's table files: deleting those that nothing retains, and checking the
 * rest.
 */
@NullMarked
package dev.anabranch.storage.maintenance;

import org.jspecify.annotations.NullMarked;
