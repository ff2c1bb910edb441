/**
 * Immutable commits and catalog trees, named by the hash of their content. Knows nothing of refs.
 */
@NullMarked
package dev.anabranch.storage.commit;

import org.jspecify.annotations.NullMarked;
