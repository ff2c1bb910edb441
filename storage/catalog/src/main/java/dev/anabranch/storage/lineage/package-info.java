/** Says which table or column of one version is which of another. */
@NullMarked
package dev.anabranch.storage.lineage;

import org.jspecify.annotations.NullMarked;
